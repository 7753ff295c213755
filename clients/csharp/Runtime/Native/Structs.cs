// The structs of wayfare.h, under its names. All are blittable, so no runtime has to convert one: a bool is a byte.
using System;

#pragma warning disable 649 // The library fills some fields in.

namespace Wayfare.Native
{
    struct c_pair
    {
        public double first, second;
    }

    struct c_quad
    {
        public double first, second, third, fourth;
    }

    struct c_ids
    {
        public uint first, second, third, fourth;
    }

    struct c_list
    {
        public IntPtr items;
        public UIntPtr count;
    }

    struct wf_point
    {
        public double x, y, z;
    }

    struct wf_position
    {
        public IntPtr name;
        public uint axes;
        public wf_point at;
    }

    struct wf_grid_spec
    {
        public UIntPtr size;
        public IntPtr name;
        public double speed, snap;
        public uint width, height;
        public IntPtr floor, walls, terrain, heights;
        public c_pair origin;
        public double cell_size, diagonal, height_scale, step_up, step_down;
    }

    struct wf_navmesh_spec
    {
        public UIntPtr size;
        public IntPtr name;
        public double speed, snap;
        public IntPtr vertices;
        public UIntPtr vertex_count;
        public IntPtr corners;
        public UIntPtr corner_count;
        public IntPtr polygon_sizes, terrain;
        public UIntPtr polygon_count;
        public uint up;
        public double baked_radius;
    }

    struct wf_graph_spec
    {
        public UIntPtr size;
        public IntPtr name;
        public double speed, snap;
    }

    struct wf_waypoint_spec
    {
        public UIntPtr size;
        public IntPtr name;
        public wf_position position;
    }

    struct wf_road_spec
    {
        public UIntPtr size;
        public IntPtr from, to;
        public byte both_ways;
        public double speed, cost;
    }

    struct wf_link_spec
    {
        public UIntPtr size;
        public IntPtr name;
        public wf_position from, to;
        public IntPtr kind, data, condition, hub, not_in;
        public double cost, trigger;
        public long price;
        public byte both_ways, has_trigger_box;
        public c_quad trigger_box;
    }

    struct wf_place_spec
    {
        public UIntPtr size;
        public IntPtr name;
        public wf_position position;
        public IntPtr tags;
    }

    struct wf_region_spec
    {
        public UIntPtr size;
        public IntPtr name, zone, condition;
        public wf_point min, max;
    }

    struct wf_terrain_spec
    {
        public UIntPtr size;
        public IntPtr name;
        public uint id;
        public double weight;
    }

    struct wf_open_options
    {
        public UIntPtr size;
        public IntPtr on_diagnostic, on_progress, context;
        public uint threads;
        public byte brief;
    }

    struct wf_leg
    {
        public int type;
        public double cost;
        public wf_position from, to;
        public double length;
        public IntPtr points;
        public UIntPtr point_count;
        public IntPtr name, kind, data;
        public long price;
        public IntPtr entrance;
        public byte on_road;
        public IntPtr searched;
        public UIntPtr searched_count;
        public double time;
        public IntPtr times;
    }

    struct wf_trip
    {
        public double cost, time;
        public long price;
        public ulong revision;
        public UIntPtr leg_count;
        public byte reached;
        public UIntPtr alternative_count, target;
        public IntPtr target_name;
        public byte optimal;
        public ulong expanded;
    }

    struct wf_reason
    {
        public IntPtr cause, message, link, region, zone, kind, condition;
        public double amount;
        public IntPtr block;
    }

    struct wf_named_value
    {
        public IntPtr name;
        public double value;
    }

    struct wf_cast
    {
        public UIntPtr size;
        public IntPtr name, kind;
        public wf_position to;
        public double cost;
        public long price;
    }

    struct wf_traveller
    {
        public UIntPtr size;
        public double radius, speed, budget;
        public IntPtr @base;
        public c_list attrs, penalties, speeds, avoid_kinds, avoid_links, avoid_zones, avoid_regions;
        public c_list only_kinds, casts, terrains;
    }

    struct wf_outline
    {
        public UIntPtr size;
        public IntPtr zone;
        public c_pair min, max;
        public double radius, low, high;
        public IntPtr corners;
        public UIntPtr corner_count;
    }

    struct wf_route_options
    {
        public UIntPtr size;
        public double snap;
        public int path, algorithm;
        public IntPtr traveller;
        public double max_cost, within;
        public byte partial;
        public uint alternatives;
        public IntPtr via;
        public UIntPtr via_count;
        public IntPtr obstacles;
        public UIntPtr obstacle_count;
        public byte show_search;
        public long spent;
        public c_list refused;
        public byte timed;
    }

    struct wf_zone_info
    {
        public UIntPtr size;
        public IntPtr name, kind;
        public wf_point min, max;
        public uint axes, up;
        public double cell_size, speed, baked_radius;
    }

    struct wf_floor_point
    {
        public UIntPtr size;
        public wf_position position;
        public double distance, height;
        public long terrain_id;
        public IntPtr terrain_name;
        public double terrain_weight;
    }

    struct wf_stop
    {
        public UIntPtr size;
        public wf_position position;
        public double distance;
        public wf_point normal;
        public byte blocked, reached;
    }

    struct wf_leg_outline
    {
        public UIntPtr size;
        public IntPtr link, entrance, zone, points;
        public UIntPtr point_count;
        public uint axes;
        public byte on_road;
        public double length;
    }

    struct wf_recheck_verdict
    {
        public UIntPtr size;
        public byte stands, best;
        public ulong revision;
        public UIntPtr leg;
        public IntPtr cause, name;
    }

    struct wf_crowd_options
    {
        public UIntPtr size;
        public uint tick_hz, max_units, max_obstacles, search_steps;
        public double max_radius;
        public int mode;
        public uint threads;
    }

    struct wf_ignored
    {
        public ulong teams;
        public c_ids units;
    }

    struct wf_unit_def
    {
        public UIntPtr size;
        public c_pair at;
        public double radius, speed;
        public uint team;
        public wf_ignored ignores;
    }

    struct wf_crowd_info
    {
        public UIntPtr size;
        public ulong hash;
        public uint rules, tick, units;
    }

    struct wf_unit_info
    {
        public UIntPtr size;
        public c_pair at, velocity, goal;
        public double radius;
        public int state;
        public uint team;
    }

    struct wf_find_query
    {
        public UIntPtr size;
        public int shape;
        public c_pair at, to;
        public double radius, half_angle;
        public ulong teams;
    }
}
