namespace Wayfare.Native
{
    /// <summary>What every kind of zone has, as in zones.csv.</summary>
    public abstract class ZoneSpec
    {
        internal ZoneSpec() { }

        /// <summary>Distance a second.</summary>
        public double Speed { get; set; } = 1;

        /// <summary>How far off the floor a position may be.</summary>
        public double? Snap { get; set; }
    }

    /// <summary>A zone whose only floor is its waypoints.</summary>
    public sealed class GraphSpec : ZoneSpec { }

    /// <summary>A grid. Each array has cell (x, y) at y * Width + x, and all but Floor may be null.</summary>
    public sealed class GridSpec : ZoneSpec
    {
        /// <summary>Cells in a row.</summary>
        public int Width { get; set; }

        /// <summary>Rows.</summary>
        public int Height { get; set; }

        /// <summary>0 is blocked.</summary>
        public byte[] Floor { get; set; }

        /// <summary>Thin walls: 1 on a cell's +x side, 2 on its +y side, 3 on both.</summary>
        public byte[] Walls { get; set; }

        /// <summary>Terrain ids.</summary>
        public byte[] Terrain { get; set; }

        /// <summary>In units of <see cref="HeightScale"/>.</summary>
        public ushort[] Heights { get; set; }

        /// <summary>The centre of cell (0, 0).</summary>
        public Point Origin { get; set; }

        /// <summary>A cell's side.</summary>
        public double CellSize { get; set; } = 1;

        /// <summary>A diagonal step's length in cells, or 0 for no such steps.</summary>
        public double? Diagonal { get; set; }

        /// <summary>The height of one level.</summary>
        public double HeightScale { get; set; } = 1;

        /// <summary>The most that a step may rise.</summary>
        public double? StepUp { get; set; }

        /// <summary>The most that a step may fall.</summary>
        public double? StepDown { get; set; }
    }

    /// <summary>A navmesh, which is welded and mended as a file's is.</summary>
    public sealed class NavmeshSpec : ZoneSpec
    {
        /// <summary>In the game's own axes.</summary>
        public Point[] Vertices { get; set; }

        /// <summary>Each polygon's vertices in turn, counted from 0.</summary>
        public int[] Corners { get; set; }

        /// <summary>How many corners each polygon has; null if all are triangles.</summary>
        public int[] PolygonSizes { get; set; }

        /// <summary>Each polygon's terrain id; null for all 0.</summary>
        public byte[] Terrain { get; set; }

        /// <summary>Which of x, y and z (0, 1, 2) is height.</summary>
        public int Up { get; set; } = 1;

        /// <summary>The clearance that the mesh already leaves.</summary>
        public double BakedRadius { get; set; }
    }

    /// <summary>A row of links.csv.</summary>
    public sealed class LinkSpec
    {
        /// <summary>Null for a cast, or a hub's exit.</summary>
        public Position? From { get; set; }

        /// <summary>Null for a hub's entrance.</summary>
        public Position? To { get; set; }

        /// <summary>Null for "portal".</summary>
        public string Kind { get; set; }

        /// <summary>Handed back with the leg.</summary>
        public string Data { get; set; }

        /// <summary>What a traveller must meet, such as "level &gt;= 40".</summary>
        public string Condition { get; set; }

        /// <summary>The hub that it enters or leaves.</summary>
        public string Hub { get; set; }

        /// <summary>Regions or zones where it cannot be cast, split by ';'.</summary>
        public string NotIn { get; set; }

        /// <summary>Seconds.</summary>
        public double Cost { get; set; }

        /// <summary>Money.</summary>
        public long Price { get; set; }

        /// <summary>Whether it also leads back.</summary>
        public bool BothWays { get; set; }

        /// <summary>It takes whoever comes this near its start.</summary>
        public double? Trigger { get; set; }

        /// <summary>Or whoever enters this rectangle: both minima, then both maxima.</summary>
        public double[] TriggerBox { get; set; }
    }
}
