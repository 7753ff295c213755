using System;

namespace Wayfare
{
    /// <summary>
    /// An obstacle, or the ground that a change concerns. Coordinates are along the zone's two ground axes.
    /// </summary>
    public sealed class Shape
    {
        Shape() { }

        /// <summary>The zone's name. For an obstacle, null means that of the start.</summary>
        public string Zone { get; private set; }

        /// <summary>A circle's radius, or how much a box or polygon is grown.</summary>
        public double Radius { get; set; }

        // Exactly one of these three is set.
        internal double[] Centre { get; private set; }
        internal double[] Bounds { get; private set; }
        internal double[] Corners { get; private set; }

        internal double[] Heights { get; private set; }

        /// <summary>A circle.</summary>
        public static Shape Circle(string zone, double x, double y, double radius) =>
            new Shape { Zone = zone, Centre = new[] { x, y }, Radius = radius };

        /// <summary>
        /// A circle round a point of a zone. On a navmesh it reaches as far above and below the floor there.
        /// </summary>
        public static Shape Circle(Position centre, double radius)
        {
            if (centre.Axes == 0)
                throw new ArgumentException("a circle needs a zone and a point, not a place", nameof(centre));
            Shape circle = Circle(centre.Zone, centre.At.X, centre.At.Y, radius);
            if (centre.Axes == 3)
                circle.Centre = new[] { centre.At.X, centre.At.Y, centre.At.Z };
            return circle;
        }

        /// <summary>A box, with its bounds included.</summary>
        public static Shape Rect(string zone, double minX, double minY, double maxX, double maxY) =>
            new Shape { Zone = zone, Bounds = new[] { minX, minY, maxX, maxY } };

        /// <summary>A convex polygon, from two coordinates for each corner in order.</summary>
        public static Shape Polygon(string zone, params double[] corners)
        {
            if (corners == null || corners.Length % 2 != 0)
                throw new ArgumentException("each corner needs two coordinates", nameof(corners));
            return new Shape { Zone = zone, Corners = (double[])corners.Clone() };
        }

        /// <summary>The same shape, kept to the storey between two heights.</summary>
        public Shape Between(double low, double high)
        {
            var storey = (Shape)MemberwiseClone();
            storey.Heights = new[] { low, high };
            return storey;
        }
    }
}
