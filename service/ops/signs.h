/* How a row of an `export` reply writes its cells. */
#ifndef WF_OPS_SIGNS_H
#define WF_OPS_SIGNS_H

#define WF_BLOCKED_SIGN '#'
#define WF_FLOOR_SIGNS ".|_+" /* by a cell's WF_RASTER_WALL_* bits, halved */

#endif
