using System;
using static Wayfare.Native.Interop;
using static Wayfare.Native.Library;

namespace Wayfare.Native
{
    /// <summary>
    /// Units that walk over one grid zone without overlapping. The same calls give the same hashes on every machine.
    /// It belongs to one thread at a time. A set of teams has bit n for team n.
    /// </summary>
    public sealed class Crowd : IDisposable
    {
        const int FindCircle = 0, FindBox = 1, FindCone = 2, FindNearestUnits = 3;

        readonly CrowdHandle handle;

        /// <summary>Sets aside all the memory that it will need.</summary>
        public Crowd(World world, string zone, CrowdOptions options = null)
        {
            options = options ?? new CrowdOptions();
            var given = new wf_crowd_options
            {
                size = SizeOf<wf_crowd_options>.Value, tick_hz = options.TickHz, max_units = options.MaxUnits,
                max_obstacles = options.MaxObstacles, search_steps = options.SearchSteps,
                max_radius = options.MaxRadius, mode = (int)options.Mode, threads = options.Threads,
            };
            using (var c = new Arguments())
                Require(wf_crowd_create(world.Handle, c.Of(zone), ref given, out handle, Error));
        }

        /// <summary>Of the units and blocks after every tick so far.</summary>
        public ulong Hash => Info().hash;

        /// <summary>Hashes can be compared only under the same number.</summary>
        public uint Rules => Info().rules;

        /// <summary>How many steps it has taken.</summary>
        public uint Tick => Info().tick;

        /// <summary>How many units it has.</summary>
        public int Count => (int)Info().units;

        /// <summary>The unit with that id.</summary>
        public Unit this[uint unit]
        {
            get
            {
                var info = new wf_unit_info { size = SizeOf<wf_unit_info>.Value };
                Require(wf_crowd_get_unit(handle, unit, ref info, Error));
                return new Unit(info);
            }
        }

        /// <summary>Frees it.</summary>
        public void Dispose() => handle.Dispose();

        /// <summary>Adds a unit, which passes through the teams and up to four units that it ignores.</summary>
        /// <returns>Its id.</returns>
        public uint Add(Point at, double radius = 0.5, double speed = 1, uint team = 0, ulong ignoredTeams = 0,
            uint[] ignoredUnits = null)
        {
            var def = new wf_unit_def
            {
                size = SizeOf<wf_unit_def>.Value, at = Pair(at.X, at.Y), radius = radius, speed = speed, team = team,
                ignores = Ignored(ignoredTeams, ignoredUnits),
            };
            uint unit;
            Require(wf_crowd_add(handle, ref def, out unit, Error));
            return unit;
        }

        /// <summary>Gives it a goal.</summary>
        public void Move(uint unit, Point goal) => Require(wf_crowd_move(handle, unit, goal.X, goal.Y, Error));

        /// <summary>Takes its goal away.</summary>
        public void Stop(uint unit) => Require(wf_crowd_stop(handle, unit, Error));

        /// <summary>Takes it out of the crowd.</summary>
        public void Remove(uint unit) => Require(wf_crowd_remove(handle, unit, Error));

        /// <summary>Replaces what it ignores.</summary>
        public void Ignore(uint unit, ulong teams, params uint[] units)
        {
            wf_ignored ignored = Ignored(teams, units);
            Require(wf_crowd_ignore(handle, unit, ref ignored, Error));
        }

        /// <summary>Shuts the cells in a rectangle or a circle, and returns the block's id.</summary>
        public uint Block(Shape shape)
        {
            using (var c = new Arguments())
            {
                wf_outline outline = c.Of(shape);
                uint block;
                Require(wf_crowd_block(handle, ref outline, out block, Error));
                return block;
            }
        }

        /// <summary>Takes a block back.</summary>
        public void Unblock(uint block) => Require(wf_crowd_unblock(handle, block, Error));

        /// <summary>One tick.</summary>
        public void Step() => wf_crowd_step(handle);

        /// <summary>The corners that it plans to pass.</summary>
        public Point[] Path(uint unit)
        {
            UIntPtr count;
            Require(wf_crowd_get_path(handle, unit, null, UIntPtr.Zero, out count, Error));
            var corners = new wf_point[(int)count];
            Require(wf_crowd_get_path(handle, unit, corners, count, out count, Error));
            return Array.ConvertAll(corners, ToPoint);
        }

        /// <summary>Fills <paramref name="units"/>, nearest first, and counts all that there are.</summary>
        public int FindInCircle(Point at, double radius, uint[] units, ulong teams = ulong.MaxValue) =>
            Find(FindCircle, at, at, radius, 0, units, teams);

        /// <summary>As <see cref="FindInCircle"/>, between opposite corners.</summary>
        public int FindInBox(Point corner, Point opposite, uint[] units, ulong teams = ulong.MaxValue) =>
            Find(FindBox, corner, opposite, 0, 0, units, teams);

        /// <summary>As <see cref="FindInCircle"/>, within so many degrees of the line towards a point.</summary>
        public int FindInCone(Point at, Point towards, double radius, double halfAngle, uint[] units,
            ulong teams = ulong.MaxValue) => Find(FindCone, at, towards, radius, halfAngle, units, teams);

        /// <summary>As many of the nearest as fit, within <paramref name="radius"/> unless that is 0.</summary>
        public int FindNearest(Point at, uint[] units, double radius = 0, ulong teams = ulong.MaxValue) =>
            Find(FindNearestUnits, at, at, radius, 0, units, teams);

        /// <summary>Its whole state.</summary>
        public byte[] Snapshot()
        {
            UIntPtr size;
            Require(wf_crowd_snapshot(handle, null, UIntPtr.Zero, out size, Error));
            var bytes = new byte[(long)size];
            Require(wf_crowd_snapshot(handle, bytes, size, out size, Error));
            return bytes;
        }

        /// <summary>Goes back to a snapshot that you trust, of a crowd with the same floor and options.</summary>
        public void Restore(byte[] snapshot) =>
            Require(wf_crowd_restore(handle, snapshot, (UIntPtr)snapshot.Length, Error));

        static wf_ignored Ignored(ulong teams, uint[] units)
        {
            if (units?.Length > 4)
                throw new ArgumentException("a unit may ignore at most four units");
            var ids = new uint[4];
            units?.CopyTo(ids, 0);
            var four = new c_ids { first = ids[0], second = ids[1], third = ids[2], fourth = ids[3] };
            return new wf_ignored { teams = teams, units = four };
        }

        wf_crowd_info Info()
        {
            var info = new wf_crowd_info { size = SizeOf<wf_crowd_info>.Value };
            wf_crowd_get_info(handle, ref info);
            return info;
        }

        int Find(int shape, Point at, Point to, double radius, double halfAngle, uint[] units, ulong teams)
        {
            var query = new wf_find_query
            {
                size = SizeOf<wf_find_query>.Value, shape = shape, at = Pair(at.X, at.Y), to = Pair(to.X, to.Y),
                radius = radius, half_angle = halfAngle, teams = teams,
            };
            UIntPtr count;
            Require(wf_crowd_find(handle, ref query, units, (UIntPtr)units.Length, out count, Error));
            return (int)count;
        }
    }
}
