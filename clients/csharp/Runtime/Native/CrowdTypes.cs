namespace Wayfare.Native
{
    /// <summary>How units settle who goes first.</summary>
    public enum CrowdMode
    {
        /// <summary>They steer round each other.</summary>
        Steer = 0,
        /// <summary>They also reserve cells ahead, so that those who cross take turns.</summary>
        Reserve = 1,
    }

    /// <summary>All but Threads must be the same wherever hashes are compared.</summary>
    public sealed class CrowdOptions
    {
        /// <summary>Ticks a second.</summary>
        public uint TickHz { get; set; } = 15;

        /// <summary>At any one time.</summary>
        public uint MaxUnits { get; set; } = 1024;

        /// <summary>Blocks at any one time.</summary>
        public uint MaxObstacles { get; set; } = 256;

        /// <summary>For all units together in one tick; 0 chooses by MaxUnits.</summary>
        public uint SearchSteps { get; set; }

        /// <summary>0 for two cells.</summary>
        public double MaxRadius { get; set; }

        /// <summary>How units settle who goes first.</summary>
        public CrowdMode Mode { get; set; }

        /// <summary>At most; it never changes the outcome.</summary>
        public uint Threads { get; set; } = 1;
    }

    /// <summary>What a unit is doing.</summary>
    public enum UnitState
    {
        /// <summary>It has no goal.</summary>
        Stopped = 1,
        /// <summary>It is on its way.</summary>
        Walking = 2,
        /// <summary>It is held up.</summary>
        Waiting = 3,
        /// <summary>It is making room for another.</summary>
        GivingWay = 4,
        /// <summary>It is as near its goal as it can get.</summary>
        Arrived = 5,
    }

    /// <summary>A unit as it was when it was read.</summary>
    public struct Unit
    {
        readonly wf_unit_info info;

        internal Unit(wf_unit_info info) => this.info = info;

        /// <summary>Its centre.</summary>
        public Point At => Interop.ToPoint(info.at);

        /// <summary>In the last tick, as distance a second.</summary>
        public Point Velocity => Interop.ToPoint(info.velocity);

        /// <summary>The last that it was given, or where it was added.</summary>
        public Point Goal => Interop.ToPoint(info.goal);

        /// <summary>Of its disc.</summary>
        public double Radius => info.radius;

        /// <summary>What it is doing.</summary>
        public UnitState State => (UnitState)info.state;

        /// <summary>From 0 to 63.</summary>
        public uint Team => info.team;
    }
}
