using System;
using System.Collections.Generic;
using System.Linq;

namespace Wayfare.Wire
{
    /// <summary>How the typed values stand in a request.</summary>
    static class Forms
    {
        static readonly string[] PathShapes = { "turns", "cells", "ends", "smooth" };
        static readonly string[] Measures = { "hops", "cost", "price" };
        static readonly string[] Algorithms =
            { "auto", "exact", "dfs", "bfs", "dijkstra", "greedy", "astar", "bstar", "jps", "quick" };

        public static object Of(object value)
        {
            if (value is Position) return Of((Position)value);
            if (value is Traveller) return Of((Traveller)value);
            if (value is Cast) return Of((Cast)value);
            if (value is Shape) return AddShape(new Map(), (Shape)value);
            if (value is Change) return ((Change)value).ToMap();
            if (value is Sample) return Of((Sample)value);
            if (value is Walk) return Of((Walk)value);
            if (value is Link) return Of((Link)value);
            if (value is PathShape) return Word(PathShapes, (int)(PathShape)value, "PathShape");
            if (value is Algorithm) return Word(Algorithms, (int)(Algorithm)value, "Algorithm");
            if (value is ChainMeasure) return Word(Measures, (int)(ChainMeasure)value, "ChainMeasure");
            throw new ArgumentException("a request cannot hold a " + value.GetType().Name);
        }

        /// <summary>Defaults are left out, since not every operation takes every option.</summary>
        public static Map AddOptions(Map request, RouteOptions options) => options == null ? request : request
            .With("traveller", options.Traveller).With("path", Unless(options.Path, PathShape.Turns))
            .With("algorithm", Unless(options.Algorithm, Algorithm.Auto)).With("snap", options.Snap)
            .With("max_cost", options.MaxCost).With("within", Unless(options.Within, 0.0))
            .With("partial", Unless(options.Partial, false)).With("alternatives", Unless(options.Alternatives, 0))
            .With("via", options.Via).With("obstacles", options.Obstacles)
            .With("explain", Unless(options.Explain, false)).With("why_not", options.WhyNot)
            .With("timed", Unless(options.Timed, false)).With("spent", Unless(options.Spent, 0L))
            .With("refused", options.Refused?.Count > 0 ? options.Refused : null);

        public static Map AddShape(Map map, Shape shape) => map
            .With("zone", shape.Zone).With("at", shape.Centre).With("rect", shape.Bounds).With("heights", shape.Heights)
            .With("radius", shape.Centre != null ? shape.Radius : Unless(shape.Radius, 0.0))
            .With("polygon", shape.Corners?.Where((_, i) => i % 2 == 0)
                .Select((x, i) => new[] { x, shape.Corners[2 * i + 1] }).ToArray());

        public static object Unless(object value, object usual) => value.Equals(usual) ? null : value;

        static string Word(string[] words, int index, string type)
        {
            if (index < 0 || index >= words.Length)
                throw new ArgumentException($"{type} has no value {index}");
            return words[index];
        }

        static double[] Coordinates(Point at, int axes) =>
            axes == 2 ? new[] { at.X, at.Y } : new[] { at.X, at.Y, at.Z };

        static object Of(Position position) => position.Axes == 0
            ? (object)position.Name
            : new Map().With("zone", position.Zone).With("at", Coordinates(position.At, position.Axes));

        static Map Of(Traveller traveller)
        {
            Map avoid = new Map().With("kinds", traveller.AvoidKinds).With("links", traveller.AvoidLinks)
                .With("zones", traveller.AvoidZones).With("regions", traveller.AvoidRegions);
            return new Map().With("base", traveller.Base).With("budget", traveller.Budget)
                .With("speed", traveller.Speed).With("radius", traveller.Radius).With("attrs", Values(traveller.Attrs))
                .With("speeds", Values(traveller.Speeds)).With("penalties", Values(traveller.Penalties))
                .With("terrains", Weights(traveller.Terrains)).With("avoid", avoid.Count > 0 ? avoid : null)
                .With("only_kinds", traveller.OnlyKinds).With("casts", traveller.Casts);
        }

        static object Values(IDictionary<string, double> values) => values.Count > 0 ? values : null;

        static object Weights(IDictionary<string, double> weights) => weights.Count == 0 ? null : weights.ToDictionary(
            each => each.Key, each => double.IsPositiveInfinity(each.Value) ? null : (object)each.Value);

        static Map Of(Cast cast) => new Map()
            .With("name", cast.Name).With("to", cast.To).With("kind", cast.Kind).With("cost", cast.Cost)
            .With("price", cast.Price);

        static Map Of(Sample sample) => ((Map)Of(sample.Position))
            .With("t", sample.Time).With("speed", sample.Speed).With("via", sample.Via)
            .With("forced", Unless(sample.Forced, false)).With("revision", sample.Revision);

        static Map Of(Walk walk) => new Map()
            .With("type", "walk").With("zone", walk.Zone).With("length", walk.Length).With("road", walk.OnRoad)
            .With("points", walk.Points.Select(point => Coordinates(point, walk.From.Axes)));

        static Map Of(Link link) =>
            new Map().With("type", "link").With("name", link.Name).With("entrance", Unless(link.Entrance, ""));
    }
}
