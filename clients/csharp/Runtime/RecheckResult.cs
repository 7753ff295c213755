namespace Wayfare
{
    /// <summary>Whether a route has outlasted the edits since it was planned.</summary>
    public sealed class RecheckResult
    {
        internal RecheckResult() { }

        /// <summary>Every leg can still be taken, at its cost.</summary>
        public bool Stands { get; internal set; }

        /// <summary>It stands, and no edit since can have made a cheaper route.</summary>
        public bool Best { get; internal set; }

        /// <summary>The revision that it was checked against.</summary>
        public long Revision { get; internal set; }

        /// <summary>Unless it stands, the first leg that fails, counted from 0.</summary>
        public int? Leg { get; internal set; }

        /// <summary>Unless it stands, why: a word such as "block" or "closed".</summary>
        public string Cause { get; internal set; } = "";

        /// <summary>Unless it stands, the block, link or zone concerned.</summary>
        public string Name { get; internal set; } = "";
    }
}
