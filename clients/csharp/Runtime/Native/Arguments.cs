using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using System.Text;
using static Wayfare.Native.Interop;

namespace Wayfare.Native
{
    // Lays managed values out for one call, and keeps them pinned until it is disposed.
    sealed class Arguments : IDisposable
    {
        static readonly Encoding Utf8 = new UTF8Encoding(false, true);
        readonly List<GCHandle> pins = new List<GCHandle>();

        public void Dispose()
        {
            foreach (GCHandle pin in pins)
                pin.Free();
        }

        // An empty array is not a null pointer, since an empty list may mean more than none.
        public IntPtr Pin<T>(T[] items) where T : struct
        {
            if (items == null)
                return IntPtr.Zero;
            pins.Add(GCHandle.Alloc(items.Length > 0 ? items : new T[1], GCHandleType.Pinned));
            return pins[pins.Count - 1].AddrOfPinnedObject();
        }

        public IntPtr Of(string text)
        {
            if (text != null && text.IndexOf('\0') >= 0)
                throw new ArgumentException("a name or text cannot hold the character NUL");
            return text == null ? IntPtr.Zero : Pin(Utf8.GetBytes(text + "\0"));
        }

        public wf_position Of(Position position) =>
            new wf_position { name = Of(position.Name), axes = (uint)position.Axes, at = ToC(position.At) };

        public IntPtr Of(Traveller traveller) => traveller == null ? IntPtr.Zero : Pin(new[]
        {
            new wf_traveller
            {
                size = SizeOf<wf_traveller>.Value, @base = Of(traveller.Base), radius = Amount(traveller.Radius),
                speed = Amount(traveller.Speed), budget = Amount(traveller.Budget),
                attrs = Values(traveller.Attrs), penalties = Values(traveller.Penalties),
                speeds = Values(traveller.Speeds), terrains = Values(traveller.Terrains),
                avoid_kinds = Names(traveller.AvoidKinds), avoid_links = Names(traveller.AvoidLinks),
                avoid_zones = Names(traveller.AvoidZones), avoid_regions = Names(traveller.AvoidRegions),
                only_kinds = Names(traveller.OnlyKinds), casts = List(traveller.Casts?.Select(cast => Of(cast))),
            },
        });

        public wf_outline Of(Shape shape)
        {
            double[] box = shape.Bounds ?? new double[4];
            if (shape.Centre != null)
                box = new[] { shape.Centre[0], shape.Centre[1], shape.Centre[0], shape.Centre[1] };
            return new wf_outline
            {
                size = SizeOf<wf_outline>.Value, zone = Of(shape.Zone), radius = shape.Radius,
                min = Pair(box[0], box[1]), max = Pair(box[2], box[3]),
                low = shape.Heights?[0] ?? double.MinValue, high = shape.Heights?[1] ?? double.MaxValue,
                corners = Pin(shape.Corners), corner_count = (UIntPtr)((shape.Corners?.Length ?? 0) / 2),
            };
        }

        public wf_route_options Of(RouteOptions options, Func<Shape, Shape> onFloor)
        {
            c_list via = List(options.Via?.Select(stop => Of(stop)));
            c_list obstacles = List(options.Obstacles?.Select(shape => Of(onFloor(shape))));
            return new wf_route_options
            {
                size = SizeOf<wf_route_options>.Value, snap = Amount(options.Snap), path = (int)options.Path,
                algorithm = (int)options.Algorithm, traveller = Of(options.Traveller),
                max_cost = Amount(options.MaxCost), within = options.Within, partial = Flag(options.Partial),
                alternatives = (uint)options.Alternatives, via = via.items, via_count = via.count,
                obstacles = obstacles.items, obstacle_count = obstacles.count, spent = options.Spent,
                refused = Names(options.Refused), timed = Flag(options.Timed),
            };
        }

        public wf_leg_outline Of(Leg leg)
        {
            var outline = new wf_leg_outline { size = SizeOf<wf_leg_outline>.Value, axes = 2, length = Unset };
            var walk = leg as Walk;
            if (walk == null)
            {
                var link = (Link)leg;
                outline.link = Of(link.Name);
                outline.entrance = Of(link.Entrance == "" ? null : link.Entrance);
                return outline;
            }
            outline.zone = Of(walk.Zone);
            outline.points = Pin(walk.Points.Select(ToC).ToArray());
            outline.point_count = (UIntPtr)walk.Points.Count;
            outline.axes = (uint)walk.From.Axes;
            outline.on_road = Flag(walk.OnRoad);
            outline.length = walk.Length;
            return outline;
        }

        public c_list List<T>(IEnumerable<T> items) where T : struct
        {
            T[] array = items?.ToArray();
            return new c_list { items = Pin(array), count = (UIntPtr)(array?.Length ?? 0) };
        }

        // A budget of -1 must not pass for no budget.
        public static double Amount(double? value)
        {
            if (value < 0)
                throw new WayfareException(ErrorCode.BadRequest, $"{value} is given where no number can be negative");
            return value ?? Unset;
        }

        wf_cast Of(Cast cast) => new wf_cast
        {
            size = SizeOf<wf_cast>.Value, name = Of(cast.Name), kind = Of(cast.Kind), to = Of(cast.To),
            cost = cast.Cost, price = cast.Price,
        };

        c_list Names(IEnumerable<string> names) => List(names?.Select(name => Of(name ?? "")));

        c_list Values(IDictionary<string, double> values) => values.Count == 0
            ? default(c_list)
            : List(values.Select(pair => new wf_named_value { name = Of(pair.Key), value = pair.Value }));
    }
}
