using System;
using System.Globalization;

namespace Wayfare
{
    /// <summary>A named place, or a point in a zone. A string converts to a place.</summary>
    public struct Position : IEquatable<Position>
    {
        /// <summary>A place. For a chain it may also name a whole zone.</summary>
        public Position(string place) : this(place, default(Point), 0) { }

        /// <summary>A point on a grid or among flat waypoints.</summary>
        public Position(string zone, double x, double y) : this(zone, new Point(x, y), 2) { }

        /// <summary>A point with three coordinates, as on a navmesh.</summary>
        public Position(string zone, double x, double y, double z) : this(zone, new Point(x, y, z), 3) { }

        internal Position(string name, Point at, int axes)
        {
            Name = name;
            At = at;
            Axes = axes;
        }

        /// <summary>The place's name or, for a point, the zone's.</summary>
        public string Name { get; }

        /// <summary>The zone's name; null for a place.</summary>
        public string Zone => Axes == 0 ? null : Name;

        /// <summary>The point; all zeros for a place.</summary>
        public Point At { get; }

        /// <summary>How many coordinates it has: 2 or 3, or 0 for a place.</summary>
        public int Axes { get; }

        /// <summary>The place of that name.</summary>
        public static implicit operator Position(string place) => new Position(place);

        /// <summary>Whether the names and coordinates are equal.</summary>
        public static bool operator ==(Position a, Position b) => a.Equals(b);

        /// <summary>Whether the names or coordinates differ.</summary>
        public static bool operator !=(Position a, Position b) => !a.Equals(b);

        /// <inheritdoc/>
        public bool Equals(Position other) => Name == other.Name && Axes == other.Axes && At == other.At;

        /// <inheritdoc/>
        public override bool Equals(object obj) => obj is Position && Equals((Position)obj);

        /// <inheritdoc/>
        public override int GetHashCode() => (Name ?? "").GetHashCode() ^ At.GetHashCode();

        /// <inheritdoc/>
        public override string ToString()
        {
            string format = Axes == 0 ? "{0}" : Axes == 2 ? "{0} ({1}, {2})" : "{0} ({1}, {2}, {3})";
            return string.Format(CultureInfo.InvariantCulture, format, Name, At.X, At.Y, At.Z);
        }
    }
}
