namespace Wayfare
{
    /// <summary>One thing that stands in a route's way. Texts that do not apply are empty.</summary>
    public sealed class Reason
    {
        internal Reason() { }

        /// <summary>A word for programs, such as "requires", "budget" or "one_way".</summary>
        public string Cause { get; internal set; } = "";

        /// <summary>A sentence for people.</summary>
        public string Message { get; internal set; } = "";

        /// <summary>The link that it concerns.</summary>
        public string Link { get; internal set; } = "";

        /// <summary>The region that it concerns.</summary>
        public string Region { get; internal set; } = "";

        /// <summary>The zone that it concerns.</summary>
        public string Zone { get; internal set; } = "";

        /// <summary>The kind of link that it concerns.</summary>
        public string Kind { get; internal set; } = "";

        /// <summary>The block that is in the way.</summary>
        public string Block { get; internal set; } = "";

        /// <summary>The condition that is not met.</summary>
        public string Condition { get; internal set; } = "";

        /// <summary>How much is lacking, or how much more it would cost.</summary>
        public double Amount { get; internal set; }

        /// <inheritdoc/>
        public override string ToString() => Message;
    }
}
