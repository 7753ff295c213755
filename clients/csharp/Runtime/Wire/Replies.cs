using System;
using System.Collections.Generic;
using System.Linq;

namespace Wayfare.Wire
{
    /// <summary>Makes typed answers of replies. It passes over unknown keys; a wrong one is a FormatException.</summary>
    static class Replies
    {
        /// <summary>Null if the request succeeded.</summary>
        public static WayfareException Error(Map reply)
        {
            if (reply.GetBool("ok"))
                return null;
            Map error = reply.GetMap("error");
            return new WayfareException(error.GetString("code"), Text(error, "message"))
            {
                Reasons = Each(error, "reasons", Reason), WhyNot = Each(reply, "why_not", Reason),
            };
        }

        public static Route Route(Map reply) => Route(reply, reply.GetLong("revision"));

        public static Position Position(object value, string key)
        {
            if (value is string)
                return new Position((string)value);
            Map map = Map.As<Map>(value, key, "a position");
            return new Position(map.GetString("zone"), Point(map.GetList("at")), map.GetList("at").Count);
        }

        public static WorldInfo Info(Map reply) => new WorldInfo
        {
            Protocol = reply.GetLong("protocol"), Version = reply.GetString("version"), Hash = reply.GetString("world"),
            Revision = reply.GetLong("revision"), Zones = reply.GetLong("zones"), Links = reply.GetLong("links"),
            Places = reply.GetLong("places"),
        };

        public static double[][] Matrix(Map reply) => reply.GetList("costs")
            .Select(row => Map.AsList(row, "costs")
                .Select(cost => cost == null ? double.PositiveInfinity : Map.AsDouble(cost, "costs")).ToArray())
            .ToArray();

        public static IReadOnlyList<BatchReply> Batch(Map reply) =>
            reply.GetList("replies").Select(each => new BatchReply(Map.As<Map>(each, "replies", "a map"))).ToArray();

        public static VerifyResult Verify(Map reply) => new VerifyResult
        {
            Valid = reply.GetBool("valid"), Carry = Text(reply, "carry"), LeastTime = Amount(reply, "least_time"),
            Revision = reply.GetLong("revision"), Index = Index(reply, "index"), Reason = Text(reply, "reason"),
            Message = Text(reply, "message"), LastValid = Where(reply, "last_valid"),
        };

        public static RecheckResult Recheck(Map reply) => new RecheckResult
        {
            Stands = reply.GetBool("stands"), Best = Flag(reply, "best"), Revision = reply.GetLong("revision"),
            Leg = Index(reply, "leg"), Cause = Text(reply, "cause"), Name = Text(reply, "name"),
        };

        static Route Route(Map map, long revision) => new Route
        {
            Cost = map.GetDouble("cost"), Time = map.GetDouble("time"), Price = map.GetLong("price"),
            Revision = revision, Optimal = Flag(map, "optimal"),
            Reached = !map.Has("reached") || map.GetBool("reached"),
            Legs = map.GetList("legs").Select(leg => Leg(Map.As<Map>(leg, "legs", "a map"))).ToArray(),
            Alternatives = Each(map, "alternatives", other => Route(other, revision)),
            Reasons = Each(map, "reasons", Reason), WhyNot = Each(map, "why_not", Reason),
            Target = Where(map, "target"), TargetIndex = Index(map, "target_index"),
        };

        static Leg Leg(Map map)
        {
            switch (map.GetString("type"))
            {
                case "walk": return Walk(map);
                case "link": return Link(map);
                default: throw new FormatException("a leg is neither a walk nor a link");
            }
        }

        static Walk Walk(Map map)
        {
            IReadOnlyList<object>[] points = map.GetList("points").Select(each => Map.AsList(each, "points")).ToArray();
            if (points.Length == 0)
                throw new FormatException("a walk has no points");
            double[] times =
                map.Has("times") ? map.GetList("times").Select(t => Map.AsDouble(t, "times")).ToArray() : null;
            if (times != null && times.Length != points.Length)
                throw new FormatException("a walk must have as many times as points");
            return new Walk(map.GetString("zone"), points.Select(Point).ToArray(), points[0].Count)
            {
                Cost = map.GetDouble("cost"), Length = map.GetDouble("length"), OnRoad = Flag(map, "road"),
                Times = times,
            };
        }

        static Link Link(Map map) => new Link
        {
            Name = map.GetString("name"), Kind = Text(map, "kind"), Data = Text(map, "data"),
            Entrance = Text(map, "entrance"), Cost = map.GetDouble("cost"), Price = map.GetLong("price"),
            From = map.GetPosition("from"), To = map.GetPosition("to"), Time = Amount(map, "time"),
        };

        static Reason Reason(Map map) => new Reason
        {
            Cause = map.GetString("cause"), Message = Text(map, "message"), Link = Text(map, "link"),
            Region = Text(map, "region"), Zone = Text(map, "zone"), Kind = Text(map, "kind"),
            Block = Text(map, "block"), Condition = Text(map, "condition"), Amount = Amount(map, "amount"),
        };

        static Point Point(IReadOnlyList<object> at)
        {
            if (at.Count != 2 && at.Count != 3)
                throw new FormatException("a point must have two or three coordinates");
            return new Point(Map.AsDouble(at[0], "x"), Map.AsDouble(at[1], "y"),
                             at.Count == 3 ? Map.AsDouble(at[2], "z") : 0);
        }

        static T[] Each<T>(Map map, string key, Func<Map, T> read) => map.Has(key)
            ? map.GetList(key).Select(item => read(Map.As<Map>(item, key, "a map"))).ToArray()
            : Array.Empty<T>();

        static string Text(Map map, string key) => map.Has(key) ? map.GetString(key) : "";

        static double Amount(Map map, string key) => map.Has(key) ? map.GetDouble(key) : 0;

        static bool Flag(Map map, string key) => map.Has(key) && map.GetBool(key);

        static int? Index(Map map, string key) => map.Has(key) ? checked((int)map.GetLong(key)) : (int?)null;

        static Position? Where(Map map, string key) => map.Has(key) ? map.GetPosition(key) : (Position?)null;
    }
}
