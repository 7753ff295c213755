using System;
using System.Collections.Generic;

namespace Wayfare
{
    /// <summary>
    /// A request or a reply as the protocol has it. A reply's values are null, bool, long, double, string,
    /// <see cref="Map"/> and lists of objects. A request may also hold other numbers, any list, any dictionary with
    /// string keys, and positions, travellers, shapes, changes, samples and legs.
    /// </summary>
    /// <remarks>The getters throw <see cref="FormatException"/> for an absent value or a wrong type.</remarks>
    public sealed class Map : Dictionary<string, object>
    {
        /// <summary>Makes an empty one.</summary>
        public Map() { }

        /// <summary>Makes a shallow copy.</summary>
        public Map(IDictionary<string, object> entries) : base(entries) { }

        /// <summary>Whether the key is there with a value other than null.</summary>
        public bool Has(string key) => Find(key) != null;

        /// <summary>A text.</summary>
        public string GetString(string key) => As<string>(Find(key), key, "text");

        /// <summary>True or false.</summary>
        public bool GetBool(string key) => As<bool>(Find(key), key, "true or false");

        /// <summary>A whole number.</summary>
        public long GetLong(string key) => As<long>(Find(key), key, "a whole number");

        /// <summary>Any number.</summary>
        public double GetDouble(string key) => AsDouble(Find(key), key);

        /// <summary>A map.</summary>
        public Map GetMap(string key) => As<Map>(Find(key), key, "a map");

        /// <summary>A list.</summary>
        public IReadOnlyList<object> GetList(string key) => AsList(Find(key), key);

        /// <summary>A place, or a zone and a point.</summary>
        public Position GetPosition(string key) => Wire.Replies.Position(Find(key), key);

        /// <summary>Adds the entry unless its value is null.</summary>
        internal Map With(string key, object value)
        {
            if (value != null)
                this[key] = value;
            return this;
        }

        internal object Find(string key)
        {
            object value;
            TryGetValue(key, out value);
            return value;
        }

        internal static double AsDouble(object value, string key) =>
            value is long ? (long)value : As<double>(value, key, "a number");

        internal static IReadOnlyList<object> AsList(object value, string key) =>
            As<IReadOnlyList<object>>(value, key, "a list");

        internal static T As<T>(object value, string key, string kind)
        {
            if (value is T)
                return (T)value;
            throw new FormatException(value == null ? $"\"{key}\" is missing" : $"\"{key}\" is not {kind}");
        }
    }
}
