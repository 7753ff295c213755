using System;

namespace Wayfare
{
    /// <summary>Where a player was.</summary>
    public sealed class Sample
    {
        /// <summary>Takes a zone and a point. Without times, a track is a proposed path.</summary>
        public Sample(Position position, double? time = null)
        {
            if (position.Axes == 0)
                throw new ArgumentException("a sample needs a zone and a point, not a place", nameof(position));
            Position = position;
            Time = time;
        }

        /// <summary>The zone and the point.</summary>
        public Position Position { get; }

        /// <summary>Seconds, from any origin.</summary>
        public double? Time { get; }

        /// <summary>Replaces the traveller's speed from here on.</summary>
        public double? Speed { get; set; }

        /// <summary>The link that the game granted to get here.</summary>
        public string Via { get; set; }

        /// <summary>The game put the player here, so any floor will do.</summary>
        public bool Forced { get; set; }

        /// <summary>The world's revision as the player knew it.</summary>
        public long? Revision { get; set; }
    }

    /// <summary>How to check a track. What is null is left to the server.</summary>
    public sealed class VerifyOptions
    {
        /// <summary>Whose track it is.</summary>
        public Traveller Traveller { get; set; }

        /// <summary>How far ahead of time the player may get.</summary>
        public double? ToleranceSeconds { get; set; }

        /// <summary>How far off the floor a sample may be, along the ground.</summary>
        public double? ToleranceDistance { get; set; }

        /// <summary>How far above or below the floor a sample may be.</summary>
        public double? ToleranceHeight { get; set; }

        /// <summary>Only a sample's <see cref="Sample.Via"/> excuses a jump.</summary>
        public bool DeclaredLinksOnly { get; set; }

        /// <summary>The <see cref="VerifyResult.Carry"/> of the samples before these.</summary>
        public string Carry { get; set; }
    }

    /// <summary>Whether a track could have been travelled.</summary>
    public sealed class VerifyResult
    {
        internal VerifyResult() { }

        /// <summary>Every sample passed.</summary>
        public bool Valid { get; internal set; }

        /// <summary>Goes on from the last valid sample.</summary>
        public string Carry { get; internal set; }

        /// <summary>The fewest seconds that the valid samples can have taken.</summary>
        public double LeastTime { get; internal set; }

        /// <summary>The revision that it was checked against.</summary>
        public long Revision { get; internal set; }

        /// <summary>Unless it is valid, the first sample that fails, counted from 0.</summary>
        public int? Index { get; internal set; }

        /// <summary>Unless it is valid, why: a word such as "too_fast".</summary>
        public string Reason { get; internal set; }

        /// <summary>The same in a sentence for people.</summary>
        public string Message { get; internal set; }

        /// <summary>Unless it is valid, where to put the player back, if anywhere.</summary>
        public Position? LastValid { get; internal set; }
    }
}
