using System;
using System.Collections.Generic;
using Wayfare.Wire;

namespace Wayfare
{
    /// <summary>One change to a world that is being served.</summary>
    public sealed class Change
    {
        readonly Map keys;

        Change(Map keys)
        {
            this.keys = keys;
        }

        Change(string verb, string name) : this(new Map { { "do", verb }, { "name", name } }) { }

        /// <summary>Nobody walks there.</summary>
        public static Change Block(string name, Shape shape) => Over("block", name, shape);

        /// <summary>Takes a block away.</summary>
        public static Change Unblock(string name) => new Change("unblock", name);

        /// <summary>A grid's blocked cells become floor.</summary>
        public static Change Clear(string name, Shape shape) => Over("clear", name, shape);

        /// <summary>The floor there gets this terrain.</summary>
        public static Change SetTerrain(string name, Shape shape, string terrain) =>
            new Change(Over("set_terrain", name, shape).keys.With("terrain", terrain));

        /// <summary>Takes back a <see cref="Clear"/> or a <see cref="SetTerrain"/>.</summary>
        public static Change Restore(string name) => new Change("restore", name);

        /// <summary>Nobody takes the link.</summary>
        public static Change CloseLink(string name) => new Change("close_link", name);

        /// <summary>Opens a closed link.</summary>
        public static Change OpenLink(string name) => new Change("open_link", name);

        /// <summary>Adds a link. With only a name, it puts back one that the world was built with.</summary>
        public static Change AddLink(string name, NewLink link = null)
        {
            var change = new Change("add_link", name);
            if (link != null)
                change.keys.With("from", link.From).With("to", link.To).With("kind", link.Kind).With("hub", link.Hub)
                    .With("both_ways", Forms.Unless(link.BothWays, false)).With("cost", link.Cost)
                    .With("price", link.Price).With("requires", link.Requires).With("not_in", link.NotIn)
                    .With("trigger", link.Trigger).With("trigger_box", link.TriggerBox).With("data", link.Data);
            return change;
        }

        /// <summary>Takes a link away.</summary>
        public static Change RemoveLink(string name) => new Change("remove_link", name);

        /// <summary>Copies these zones, under the prefix "name/".</summary>
        public static Change AddInstance(string name, params string[] zones) =>
            new Change(new Change("add_instance", name).keys.With("of", zones));

        /// <summary>Takes an instance away.</summary>
        public static Change RemoveInstance(string name) => new Change("remove_instance", name);

        /// <summary>The same change, but taken back after this long.</summary>
        public Change For(TimeSpan lifetime) => new Change(new Map(keys).With("lifetime", lifetime.TotalSeconds));

        internal Map ToMap() => keys;

        static Change Over(string verb, string name, Shape shape)
        {
            if (shape == null)
                throw new ArgumentNullException(nameof(shape));
            return new Change(Forms.AddShape(new Change(verb, name).keys, shape));
        }
    }

    /// <summary>A link to add, with the columns of links.csv. What is null has its default.</summary>
    public sealed class NewLink
    {
        /// <summary>Where it starts; null for a cast or a hub's exit.</summary>
        public Position? From { get; set; }

        /// <summary>Where it leads; null for a hub's entrance.</summary>
        public Position? To { get; set; }

        /// <summary>The game's own word for it.</summary>
        public string Kind { get; set; }

        /// <summary>The hub that it enters or leaves.</summary>
        public string Hub { get; set; }

        /// <summary>Whether it can be taken backwards too.</summary>
        public bool BothWays { get; set; }

        /// <summary>Seconds.</summary>
        public double? Cost { get; set; }

        /// <summary>What it costs in money.</summary>
        public long? Price { get; set; }

        /// <summary>A condition on the traveller's attributes.</summary>
        public string Requires { get; set; }

        /// <summary>The zones in which a cast cannot be used.</summary>
        public string NotIn { get; set; }

        /// <summary>The radius within which a walker sets it off.</summary>
        public double? Trigger { get; set; }

        /// <summary>Or else a box: both minima, then both maxima.</summary>
        public IReadOnlyList<double> TriggerBox { get; set; }

        /// <summary>The game's own text, which comes back in the leg.</summary>
        public string Data { get; set; }
    }
}
