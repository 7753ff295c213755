using System.Collections.Generic;

namespace Wayfare
{
    /// <summary>Which points a walk has.</summary>
    public enum PathShape
    {
        /// <summary>One wherever the direction changes.</summary>
        Turns = 0,

        /// <summary>Every cell of a grid, or every crossing of a polygon's side.</summary>
        Cells = 1,

        /// <summary>Only the first and the last.</summary>
        Ends = 2,

        /// <summary>Straight lines at any angle.</summary>
        Smooth = 3,
    }

    /// <summary>How to search. All but the first two are for grids.</summary>
    public enum Algorithm
    {
        /// <summary>Optimal on grids, and near it on navmeshes.</summary>
        Auto = 0,

        /// <summary>Optimal everywhere.</summary>
        Exact = 1,

        /// <summary>Depth first.</summary>
        Dfs = 2,

        /// <summary>Breadth first.</summary>
        Bfs = 3,

        /// <summary>Cheapest first.</summary>
        Dijkstra = 4,

        /// <summary>Nearest to the goal first.</summary>
        Greedy = 5,

        /// <summary>A*.</summary>
        AStar = 6,

        /// <summary>Heads for the goal, and follows an obstacle's edge both ways.</summary>
        BStar = 7,

        /// <summary>Jump point search.</summary>
        Jps = 8,

        /// <summary>The cheapest of several searches that finds a way.</summary>
        Quick = 9,
    }

    /// <summary>How to plan. Questions about many goals refuse the options that concern a single one.</summary>
    public sealed class RouteOptions
    {
        /// <summary>Who is asking.</summary>
        public Traveller Traveller { get; set; }

        /// <summary>Which points the walks have.</summary>
        public PathShape Path { get; set; }

        /// <summary>How to search.</summary>
        public Algorithm Algorithm { get; set; }

        /// <summary>How far a position may be moved to put it on the floor; null for the zone's own distance.</summary>
        public double? Snap { get; set; }

        /// <summary>A route that costs more counts as none.</summary>
        public double? MaxCost { get; set; }

        /// <summary>End on any floor this near the goal.</summary>
        public double Within { get; set; }

        /// <summary>If there is no route, go as near as possible.</summary>
        public bool Partial { get; set; }

        /// <summary>How many further routes to look for.</summary>
        public int Alternatives { get; set; }

        /// <summary>Stops to make, in order.</summary>
        public IReadOnlyList<Position> Via { get; set; }

        /// <summary>What to go round, this once.</summary>
        public IReadOnlyList<Shape> Obstacles { get; set; }

        /// <summary>If there is no route, give the reasons.</summary>
        public bool Explain { get; set; }

        /// <summary>A link's name: give the reasons why the route does not use it.</summary>
        public string WhyNot { get; set; }

        /// <summary>Give each walk its <see cref="Walk.Times"/>, and each link its <see cref="Link.Time"/>.</summary>
        public bool Timed { get; set; }

        /// <summary>How much of the traveller's budget has gone already.</summary>
        public long Spent { get; set; }

        /// <summary>Links not to use, besides those that the traveller avoids.</summary>
        public IReadOnlyList<string> Refused { get; set; }

        internal RouteOptions Copy() => (RouteOptions)MemberwiseClone();
    }
}
