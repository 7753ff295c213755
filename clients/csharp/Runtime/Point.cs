using System;
using System.Globalization;

namespace Wayfare
{
    /// <summary>A point in the coordinates of its zone's own file. On a flat zone Z is 0.</summary>
    public struct Point : IEquatable<Point>
    {
        /// <summary>Makes a point.</summary>
        public Point(double x, double y, double z = 0)
        {
            X = x;
            Y = y;
            Z = z;
        }

        /// <summary>The first coordinate.</summary>
        public double X { get; }

        /// <summary>The second coordinate.</summary>
        public double Y { get; }

        /// <summary>The third coordinate. On a grid it is the height.</summary>
        public double Z { get; }

        /// <summary>Whether all three coordinates are equal.</summary>
        public static bool operator ==(Point a, Point b) => a.Equals(b);

        /// <summary>Whether any coordinate differs.</summary>
        public static bool operator !=(Point a, Point b) => !a.Equals(b);

        /// <inheritdoc/>
        public bool Equals(Point other) => X.Equals(other.X) && Y.Equals(other.Y) && Z.Equals(other.Z);

        /// <inheritdoc/>
        public override bool Equals(object obj) => obj is Point && Equals((Point)obj);

        /// <inheritdoc/>
        public override int GetHashCode() => unchecked((X.GetHashCode() * 31 + Y.GetHashCode()) * 31 + Z.GetHashCode());

        /// <inheritdoc/>
        public override string ToString() => string.Format(CultureInfo.InvariantCulture, "({0}, {1}, {2})", X, Y, Z);
    }
}
