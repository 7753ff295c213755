using System.Collections.Generic;
using Wayfare.Wire;

namespace Wayfare
{
    /// <summary>What a chain minimises. Ties go to the lower cost.</summary>
    public enum ChainMeasure
    {
        /// <summary>The number of links.</summary>
        Hops = 0,

        /// <summary>Seconds, with penalties.</summary>
        Cost = 1,

        /// <summary>Money.</summary>
        Price = 2,
    }

    /// <summary>Makes requests for a batch. Each takes what the client's method of that name takes.</summary>
    public static class Requests
    {
        /// <summary>The cheapest way.</summary>
        public static Map Route(Position from, Position to, RouteOptions options = null) =>
            Forms.AddOptions(Of("route").With("from", from).With("to", to), options);

        /// <summary>The links to take.</summary>
        public static Map Chain(Position from, Position to, ChainMeasure by = ChainMeasure.Hops,
                                Traveller traveller = null) =>
            Of("chain").With("from", from).With("to", to).With("by", by).With("traveller", traveller);

        /// <summary>The way to the nearest place with a tag.</summary>
        public static Map Nearest(Position from, string tag, RouteOptions options = null) =>
            Forms.AddOptions(Of("nearest").With("from", from).With("tag", tag), options);

        /// <summary>The way to the nearest of some positions.</summary>
        public static Map Nearest(Position from, IEnumerable<Position> targets, RouteOptions options = null) =>
            Forms.AddOptions(Of("nearest").With("from", from).With("targets", targets), options);

        internal static Map Of(string op) => new Map().With("op", op);

        internal static Map Verify(IEnumerable<Sample> track, VerifyOptions options)
        {
            Map tolerance = new Map().With("seconds", options.ToleranceSeconds)
                .With("distance", options.ToleranceDistance).With("height", options.ToleranceHeight);
            return Of("verify").With("track", track).With("traveller", options.Traveller).With("tolerance", tolerance)
                .With("links", options.DeclaredLinksOnly ? "declared" : null)
                .With("carry", string.IsNullOrEmpty(options.Carry) ? null : options.Carry);
        }
    }

    /// <summary>The answer to one request of a batch.</summary>
    public sealed class BatchReply
    {
        readonly Map reply;

        internal BatchReply(Map reply)
        {
            this.reply = reply;
            Error = Replies.Error(reply);
        }

        /// <summary>Why it failed; null if it did not.</summary>
        public WayfareException Error { get; }

        /// <summary>The reply as it came. Throws <see cref="Error"/>, if there is one.</summary>
        public Map AsMap()
        {
            if (Error != null)
                throw Error;
            return reply;
        }

        /// <summary>The reply to a route, chain or nearest. Throws <see cref="Error"/>, if there is one.</summary>
        public Route AsRoute() => Replies.Route(AsMap());
    }
}
