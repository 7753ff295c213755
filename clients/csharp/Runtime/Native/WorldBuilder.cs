using System;
using System.Linq;
using static Wayfare.Native.Arguments;
using static Wayfare.Native.Interop;
using static Wayfare.Native.Library;

namespace Wayfare.Native
{
    /// <summary>Makes a world from memory. Add a zone or a waypoint before whatever names it.</summary>
    public sealed class WorldBuilder : IDisposable
    {
        readonly BuilderHandle handle;

        /// <summary>An empty one.</summary>
        public WorldBuilder() => Require(wf_builder_create(out handle, Error));

        /// <summary>Frees what has been added since the last <see cref="Finish"/>.</summary>
        public void Dispose() => handle.Dispose();

        /// <summary>Adds a grid zone. Its arrays are copied.</summary>
        public void AddGrid(string name, GridSpec grid)
        {
            long cells = (long)grid.Width * grid.Height;
            foreach (Array layer in new Array[] { grid.Floor, grid.Walls, grid.Terrain, grid.Heights })
                if (layer != null && layer.Length != cells)
                    throw new ArgumentException($"the grid has {cells} cells, but an array has {layer.Length}");
            using (var c = new Arguments())
            {
                var spec = new wf_grid_spec
                {
                    size = SizeOf<wf_grid_spec>.Value, name = c.Of(name), speed = grid.Speed, snap = Amount(grid.Snap),
                    width = (uint)grid.Width, height = (uint)grid.Height, floor = c.Pin(grid.Floor),
                    walls = c.Pin(grid.Walls), terrain = c.Pin(grid.Terrain), heights = c.Pin(grid.Heights),
                    origin = Pair(grid.Origin.X, grid.Origin.Y), cell_size = grid.CellSize,
                    diagonal = Amount(grid.Diagonal), height_scale = grid.HeightScale,
                    step_up = Amount(grid.StepUp), step_down = Amount(grid.StepDown),
                };
                Require(wf_builder_add_grid(handle, ref spec, Error));
            }
        }

        /// <summary>Adds a navmesh zone. Its arrays are copied.</summary>
        public void AddNavmesh(string name, NavmeshSpec mesh)
        {
            int corners = mesh.Corners?.Length ?? 0, polygons = mesh.PolygonSizes?.Length ?? corners / 3;
            if (mesh.Terrain != null && mesh.Terrain.Length != polygons)
                throw new ArgumentException($"the mesh has {polygons} polygons, but {mesh.Terrain.Length} terrain ids");
            using (var c = new Arguments())
            {
                c_list vertices = c.List(mesh.Vertices?.Select(ToC));
                var spec = new wf_navmesh_spec
                {
                    size = SizeOf<wf_navmesh_spec>.Value, name = c.Of(name), speed = mesh.Speed,
                    snap = Amount(mesh.Snap), vertices = vertices.items, vertex_count = vertices.count,
                    corners = c.Pin(mesh.Corners), corner_count = (UIntPtr)corners,
                    polygon_sizes = c.Pin(mesh.PolygonSizes), terrain = c.Pin(mesh.Terrain),
                    polygon_count = (UIntPtr)polygons, up = (uint)mesh.Up, baked_radius = mesh.BakedRadius,
                };
                Require(wf_builder_add_navmesh(handle, ref spec, Error));
            }
        }

        /// <summary>Adds a zone of waypoints and roads.</summary>
        public void AddGraph(string name, GraphSpec graph = null)
        {
            using (var c = new Arguments())
            {
                var spec = new wf_graph_spec
                {
                    size = SizeOf<wf_graph_spec>.Value, name = c.Of(name), speed = graph?.Speed ?? 1,
                    snap = Amount(graph?.Snap),
                };
                Require(wf_builder_add_graph(handle, ref spec, Error));
            }
        }

        /// <summary>Adds a point that roads may join, in a zone of any kind.</summary>
        public void AddWaypoint(string name, Position position)
        {
            using (var c = new Arguments())
            {
                var spec = new wf_waypoint_spec
                {
                    size = SizeOf<wf_waypoint_spec>.Value, name = c.Of(name), position = c.Of(position),
                };
                Require(wf_builder_add_waypoint(handle, ref spec, Error));
            }
        }

        /// <summary>Joins two waypoints of one zone.</summary>
        public void AddRoad(string from, string to, bool bothWays = false, double? speed = null, double? cost = null)
        {
            using (var c = new Arguments())
            {
                var spec = new wf_road_spec
                {
                    size = SizeOf<wf_road_spec>.Value, from = c.Of(from), to = c.Of(to), both_ways = Flag(bothWays),
                    speed = Amount(speed), cost = Amount(cost),
                };
                Require(wf_builder_add_road(handle, ref spec, Error));
            }
        }

        /// <summary>Adds a portal, a cast, or an end of a hub.</summary>
        public void AddLink(string name, LinkSpec link)
        {
            double[] box = link.TriggerBox ?? new double[4];
            if (box.Length != 4)
                throw new ArgumentException("a trigger's rectangle needs four numbers");
            using (var c = new Arguments())
            {
                var spec = new wf_link_spec
                {
                    size = SizeOf<wf_link_spec>.Value, name = c.Of(name), from = c.Of(link.From.GetValueOrDefault()),
                    to = c.Of(link.To.GetValueOrDefault()), kind = c.Of(link.Kind), data = c.Of(link.Data),
                    condition = c.Of(link.Condition), hub = c.Of(link.Hub), not_in = c.Of(link.NotIn),
                    cost = link.Cost, trigger = Amount(link.Trigger), price = link.Price,
                    both_ways = Flag(link.BothWays), has_trigger_box = Flag(link.TriggerBox != null),
                    trigger_box = new c_quad { first = box[0], second = box[1], third = box[2], fourth = box[3] },
                };
                Require(wf_builder_add_link(handle, ref spec, Error));
            }
        }

        /// <summary>Names a position. Tags are split by ';'.</summary>
        public void AddPlace(string name, Position position, string tags = null)
        {
            using (var c = new Arguments())
            {
                var spec = new wf_place_spec
                {
                    size = SizeOf<wf_place_spec>.Value, name = c.Of(name), position = c.Of(position), tags = c.Of(tags),
                };
                Require(wf_builder_add_place(handle, ref spec, Error));
            }
        }

        /// <summary>Adds a box to a region. Its bounds are included, and may be infinite.</summary>
        public void AddRegion(string name, string zone, Point min, Point max, string condition = null)
        {
            using (var c = new Arguments())
            {
                var spec = new wf_region_spec
                {
                    size = SizeOf<wf_region_spec>.Value, name = c.Of(name), zone = c.Of(zone),
                    condition = c.Of(condition), min = ToC(min), max = ToC(max),
                };
                Require(wf_builder_add_region(handle, ref spec, Error));
            }
        }

        /// <summary>Gives a terrain id its name and weight.</summary>
        public void AddTerrain(string name, byte id, double weight)
        {
            using (var c = new Arguments())
            {
                var spec = new wf_terrain_spec
                {
                    size = SizeOf<wf_terrain_spec>.Value, name = c.Of(name), id = id, weight = weight,
                };
                Require(wf_builder_add_terrain(handle, ref spec, Error));
            }
        }

        /// <summary>Makes the world, and leaves the builder empty. With 0 threads it uses every core.</summary>
        public World Finish(uint threads = 0)
        {
            var options = new wf_open_options { size = SizeOf<wf_open_options>.Value, threads = threads };
            WorldHandle world;
            Require(wf_builder_finish(handle, ref options, out world, Error));
            return new World(world);
        }
    }

    /// <summary>A world in this process. It never changes, so threads may share it.</summary>
    public sealed class World : IDisposable
    {
        internal World(WorldHandle handle) => Handle = handle;

        internal WorldHandle Handle { get; }

        /// <summary>Lets go of it. Its planners and crowds go on working.</summary>
        public void Dispose() => Handle.Dispose();
    }
}
