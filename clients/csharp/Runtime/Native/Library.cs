// The functions of wayfare.h, and owners for its handles.
using System;
using System.Runtime.InteropServices;
using Microsoft.Win32.SafeHandles;

namespace Wayfare.Native
{
    static class Library
    {
#if WAYFARE_STATIC && !UNITY_EDITOR
        const string Name = "__Internal";
#else
        const string Name = "wayfare-core";
#endif
        const CallingConvention Cdecl = CallingConvention.Cdecl;

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern IntPtr wf_status_name(int status);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern int wf_builder_create(out BuilderHandle builder, [Out] byte[] error);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern void wf_builder_destroy(IntPtr builder);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern int wf_builder_add_grid(BuilderHandle builder, ref wf_grid_spec spec, [Out] byte[] error);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern int wf_builder_add_navmesh(BuilderHandle builder, ref wf_navmesh_spec spec,
            [Out] byte[] error);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern int wf_builder_add_graph(BuilderHandle builder, ref wf_graph_spec spec,
            [Out] byte[] error);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern int wf_builder_add_waypoint(BuilderHandle builder, ref wf_waypoint_spec spec,
            [Out] byte[] error);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern int wf_builder_add_road(BuilderHandle builder, ref wf_road_spec spec, [Out] byte[] error);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern int wf_builder_add_link(BuilderHandle builder, ref wf_link_spec spec, [Out] byte[] error);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern int wf_builder_add_place(BuilderHandle builder, ref wf_place_spec spec,
            [Out] byte[] error);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern int wf_builder_add_region(BuilderHandle builder, ref wf_region_spec spec,
            [Out] byte[] error);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern int wf_builder_add_terrain(BuilderHandle builder, ref wf_terrain_spec spec,
            [Out] byte[] error);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern int wf_builder_finish(BuilderHandle builder, ref wf_open_options options,
            out WorldHandle world, [Out] byte[] error);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern void wf_world_close(IntPtr world);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern int wf_planner_create(WorldHandle world, out PlannerHandle planner, [Out] byte[] error);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern void wf_planner_destroy(IntPtr planner);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern int wf_route(PlannerHandle planner, ref wf_position from, ref wf_position to,
            ref wf_route_options options, out IntPtr trip, [Out] byte[] error);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern IntPtr wf_trip_leg(IntPtr trip, UIntPtr index);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern IntPtr wf_trip_alternative(IntPtr trip, UIntPtr index);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern int wf_explain(PlannerHandle planner, ref wf_position from, ref wf_position to,
            ref wf_route_options options, out IntPtr explanation, [Out] byte[] error);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern int wf_why_not(PlannerHandle planner, ref wf_position from, ref wf_position to,
            IntPtr link, ref wf_route_options options, out IntPtr explanation, [Out] byte[] error);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern IntPtr wf_explanation_reason(IntPtr explanation, UIntPtr index);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern int wf_zone_get_info(IntPtr world, IntPtr zone, ref wf_zone_info info, [Out] byte[] error);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern int wf_locate(PlannerHandle planner, ref wf_position position, IntPtr options,
            ref wf_floor_point point, [Out] byte[] error);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern int wf_raycast(PlannerHandle planner, ref wf_position from, ref wf_position to,
            IntPtr options, ref wf_stop stop, [Out] byte[] error);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern int wf_recheck(PlannerHandle planner, IntPtr legs, UIntPtr count, ulong revision,
            IntPtr traveller, ref wf_recheck_verdict verdict, [Out] byte[] error);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern int wf_crowd_create(WorldHandle world, IntPtr zone, ref wf_crowd_options options,
            out CrowdHandle crowd, [Out] byte[] error);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern void wf_crowd_destroy(IntPtr crowd);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern int wf_crowd_add(CrowdHandle crowd, ref wf_unit_def def, out uint unit,
            [Out] byte[] error);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern int wf_crowd_move(CrowdHandle crowd, uint unit, double x, double y, [Out] byte[] error);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern int wf_crowd_stop(CrowdHandle crowd, uint unit, [Out] byte[] error);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern int wf_crowd_remove(CrowdHandle crowd, uint unit, [Out] byte[] error);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern int wf_crowd_ignore(CrowdHandle crowd, uint unit, ref wf_ignored ignores,
            [Out] byte[] error);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern int wf_crowd_block(CrowdHandle crowd, ref wf_outline outline, out uint block,
            [Out] byte[] error);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern int wf_crowd_unblock(CrowdHandle crowd, uint block, [Out] byte[] error);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern void wf_crowd_step(CrowdHandle crowd);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern void wf_crowd_get_info(CrowdHandle crowd, ref wf_crowd_info info);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern int wf_crowd_get_unit(CrowdHandle crowd, uint unit, ref wf_unit_info info,
            [Out] byte[] error);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern int wf_crowd_get_path(CrowdHandle crowd, uint unit, [Out] wf_point[] corners, UIntPtr room,
            out UIntPtr count, [Out] byte[] error);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern int wf_crowd_find(CrowdHandle crowd, ref wf_find_query query, [Out] uint[] units,
            UIntPtr room, out UIntPtr count, [Out] byte[] error);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern int wf_crowd_snapshot(CrowdHandle crowd, [Out] byte[] bytes, UIntPtr room,
            out UIntPtr size, [Out] byte[] error);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern int wf_crowd_restore(CrowdHandle crowd, byte[] bytes, UIntPtr size, [Out] byte[] error);
    }

    sealed class BuilderHandle : SafeHandleZeroOrMinusOneIsInvalid
    {
        public BuilderHandle() : base(true) { }

        protected override bool ReleaseHandle()
        {
            Library.wf_builder_destroy(handle);
            return true;
        }
    }

    sealed class WorldHandle : SafeHandleZeroOrMinusOneIsInvalid
    {
        public WorldHandle() : base(true) { }

        protected override bool ReleaseHandle()
        {
            Library.wf_world_close(handle);
            return true;
        }
    }

    sealed class PlannerHandle : SafeHandleZeroOrMinusOneIsInvalid
    {
        public PlannerHandle() : base(true) { }

        protected override bool ReleaseHandle()
        {
            Library.wf_planner_destroy(handle);
            return true;
        }
    }

    sealed class CrowdHandle : SafeHandleZeroOrMinusOneIsInvalid
    {
        public CrowdHandle() : base(true) { }

        protected override bool ReleaseHandle()
        {
            Library.wf_crowd_destroy(handle);
            return true;
        }
    }
}
