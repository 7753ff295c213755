using System.Collections.Generic;

namespace Wayfare
{
    /// <summary>
    /// Who is asking. What is left unset comes from <see cref="Base"/>. A string converts to the stored traveller of
    /// that name.
    /// </summary>
    public sealed class Traveller
    {
        /// <summary>A traveller stored in the world, to build on.</summary>
        public string Base { get; set; }

        /// <summary>The most that the whole trip's price may be.</summary>
        public double? Budget { get; set; }

        /// <summary>Multiplies the speed of walks.</summary>
        public double? Speed { get; set; }

        /// <summary>How far to keep from walls.</summary>
        public double? Radius { get; set; }

        /// <summary>What conditions test. True is 1, and a missing one is 0.</summary>
        public IDictionary<string, double> Attrs { get; } = new Dictionary<string, double>();

        /// <summary>In place of <see cref="Speed"/>, by zone.</summary>
        public IDictionary<string, double> Speeds { get; } = new Dictionary<string, double>();

        /// <summary>Seconds added to each link, by kind.</summary>
        public IDictionary<string, double> Penalties { get; } = new Dictionary<string, double>();

        /// <summary>Weights in place of the world's, by terrain. Infinity is impassable.</summary>
        public IDictionary<string, double> Terrains { get; } = new Dictionary<string, double>();

        /// <summary>Kinds of link that are never used.</summary>
        public IReadOnlyList<string> AvoidKinds { get; set; }

        /// <summary>Links that are never used.</summary>
        public IReadOnlyList<string> AvoidLinks { get; set; }

        /// <summary>Zones that are never entered.</summary>
        public IReadOnlyList<string> AvoidZones { get; set; }

        /// <summary>Regions that are never entered.</summary>
        public IReadOnlyList<string> AvoidRegions { get; set; }

        /// <summary>The only kinds of link to use. An empty list means walking only.</summary>
        public IReadOnlyList<string> OnlyKinds { get; set; }

        /// <summary>The traveller's own teleports.</summary>
        public IReadOnlyList<Cast> Casts { get; set; }

        /// <summary>The stored traveller of that name.</summary>
        public static implicit operator Traveller(string name) => name == null ? null : new Traveller { Base = name };
    }

    /// <summary>A traveller's own teleport, which can be taken from anywhere.</summary>
    public sealed class Cast
    {
        /// <summary>Makes one that is free and takes no time.</summary>
        public Cast(string name, Position to)
        {
            Name = name;
            To = to;
        }

        /// <summary>Comes back as the link's name.</summary>
        public string Name { get; }

        /// <summary>Where it leads.</summary>
        public Position To { get; }

        /// <summary>Null for "cast".</summary>
        public string Kind { get; set; }

        /// <summary>Seconds.</summary>
        public double Cost { get; set; }

        /// <summary>What it costs in money.</summary>
        public long Price { get; set; }
    }
}
