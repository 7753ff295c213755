namespace Wayfare
{
    /// <summary>What a server is serving.</summary>
    public sealed class WorldInfo
    {
        internal WorldInfo() { }

        /// <summary>The protocol's version.</summary>
        public long Protocol { get; internal set; }

        /// <summary>The server's version.</summary>
        public string Version { get; internal set; }

        /// <summary>A hash of the world's source, in hexadecimal.</summary>
        public string Hash { get; internal set; }

        /// <summary>It rises with each edit.</summary>
        public long Revision { get; internal set; }

        /// <summary>How many zones there are.</summary>
        public long Zones { get; internal set; }

        /// <summary>How many links there are. One that goes both ways counts once.</summary>
        public long Links { get; internal set; }

        /// <summary>How many places there are.</summary>
        public long Places { get; internal set; }
    }
}
