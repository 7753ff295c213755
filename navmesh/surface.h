/* A navmesh as its queries see it. For this folder alone. As in mesh.h, x and y are the ground axes and z is height;
 * only spots and the points of walks are in the user's axes. */
#ifndef WF_NAVMESH_SURFACE_H
#define WF_NAVMESH_SURFACE_H

#include <math.h>

#include "navmesh/boxes.h"
#include "navmesh/navmesh.h"

/* How far above or below a walk's line the floor may be before the walk gets a point to follow it. */
#define WF_HEIGHT_TOLERANCE 0.01

typedef struct wf_xy {
    double x, y;
} wf_xy;

/* A corner of a face, and the side from it to the next. The face lies to the left of the side. */
typedef struct wf_corner {
    wf_xy at;
    uint32_t vertex, face;
    uint32_t next; /* anticlockwise round the face */
    uint32_t twin; /* the same side as the face beyond has it; WF_NONE at a wall */
} wf_corner;

typedef struct wf_face {
    uint32_t first, count; /* its corners */
    uint32_t area;
    uint8_t terrain;
    bool plain; /* level, and of one weight with its neighbours */
} wf_face;

typedef struct wf_navmesh {
    wf_ground ground;
    uint32_t face_count, corner_count, vertex_count;
    wf_face *faces;
    wf_corner *corners;
    wf_point *vertices;
    wf_relief relief; /* has triangles for exactly those faces that are not planes; `first` is always filled in */
    wf_xy *slopes;    /* of each face that is a plane: the rise along x and along y */
    wf_box_tree tree; /* of the faces */
    double weights[WF_TERRAIN_IDS];
    double spans[WF_TERRAIN_IDS];     /* the diagonals of each terrain's faces' boxes, summed */
    bool impassable[WF_TERRAIN_IDS];  /* only on a tailored mesh, where such faces have no neighbours */
    bool borrows_shape;               /* `relief`, `slopes` and `tree` are those of the mesh it was tailored from */
    double least_weight, most_weight; /* of the terrains that some passable face has */
    double slack;                     /* points this near are the same: far above rounding, far below any real gap */
    bool level;                       /* all the floor is at one height */
} wf_navmesh;

static inline wf_xy wf_xy_minus(wf_xy a, wf_xy b)
{
    return (wf_xy){a.x - b.x, a.y - b.y};
}

/* Positive if b points to the left of a. */
static inline double wf_xy_cross(wf_xy a, wf_xy b)
{
    return a.x * b.y - a.y * b.x;
}

static inline double wf_xy_dot(wf_xy a, wf_xy b)
{
    return a.x * b.x + a.y * b.y;
}

static inline double wf_xy_distance(wf_xy a, wf_xy b)
{
    return sqrt(wf_xy_dot(wf_xy_minus(a, b), wf_xy_minus(a, b)));
}

static inline double wf_point_distance(wf_point a, wf_point b)
{
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y) + (a.z - b.z) * (a.z - b.z));
}

static inline wf_xy wf_xy_between(wf_xy a, wf_xy b, double share)
{
    return (wf_xy){a.x + share * (b.x - a.x), a.y + share * (b.y - a.y)};
}

/* A point in the user's axes, seen from above. */
static inline wf_xy wf_plan_view(const wf_navmesh *mesh, wf_point at)
{
    const wf_point point = wf_to_ground_axes(at, mesh->ground.up);
    return (wf_xy){point.x, point.y};
}

static inline uint32_t wf_corner_before(const wf_navmesh *mesh, uint32_t corner)
{
    if (corner > 0 && mesh->corners[corner - 1].next == corner)
        return corner - 1;
    return corner + mesh->faces[mesh->corners[corner].face].count - 1;
}

/* The next face's corner at the same vertex; WF_NONE at a wall. */
static inline uint32_t wf_corner_clockwise(const wf_navmesh *mesh, uint32_t corner)
{
    const uint32_t twin = mesh->corners[corner].twin;
    return twin == WF_NONE ? WF_NONE : mesh->corners[twin].next;
}

static inline uint32_t wf_corner_anticlockwise(const wf_navmesh *mesh, uint32_t corner)
{
    return mesh->corners[wf_corner_before(mesh, corner)].twin;
}

/* Anticlockwise, and from a wall on to the far end of the fan: so it comes back to the first corner after all others.
 */
static inline uint32_t wf_corner_around(const wf_navmesh *mesh, uint32_t corner)
{
    const uint32_t next = wf_corner_anticlockwise(mesh, corner);
    while (next == WF_NONE && mesh->corners[corner].twin != WF_NONE)
        corner = wf_corner_clockwise(mesh, corner);
    return next == WF_NONE ? corner : next;
}

static inline double wf_face_weight(const wf_navmesh *mesh, uint32_t face)
{
    return mesh->least_weight == mesh->most_weight ? mesh->least_weight : mesh->weights[mesh->faces[face].terrain];
}

static inline bool wf_face_is_impassable(const wf_navmesh *mesh, uint32_t face)
{
    return mesh->impassable[mesh->faces[face].terrain];
}

/* Whether the faces either side of a shared side differ in weight. */
static inline bool wf_side_parts_weights(const wf_navmesh *mesh, uint32_t side)
{
    const wf_corner *own = &mesh->corners[side];
    return mesh->least_weight < mesh->most_weight &&
           wf_face_weight(mesh, own->face) != wf_face_weight(mesh, mesh->corners[own->twin].face);
}

/* Whether a walk's effort is just its length from above, times one weight. */
static inline bool wf_navmesh_is_plain(const wf_navmesh *mesh)
{
    return mesh->level && mesh->least_weight == mesh->most_weight;
}

/* `at` is on the face, or very near it. */
double wf_face_height(const wf_navmesh *mesh, uint32_t face, wf_xy at);
wf_spot wf_face_spot(const wf_navmesh *mesh, uint32_t face, wf_xy at);

/* Sides included. */
bool wf_face_holds(const wf_navmesh *mesh, uint32_t face, wf_xy at);

/* Fills in `relief`, `slopes` and `level`, once the faces are joined. */
wf_status wf_navmesh_shape(wf_navmesh *mesh, const wf_relief *given);
bool wf_face_is_plain(const wf_navmesh *mesh, uint32_t face);

/* Fills in what follows from `weights`, `spans` and `impassable`. */
void wf_navmesh_weigh(wf_navmesh *mesh);
wf_status wf_navmesh_find_areas(wf_navmesh *mesh);

/* The mesh with the walker's weights, for searches alone: `plain` may be stale. It lasts until `scratch` is next asked
 * for one. Spots of the ground must be reseated on it, which fails for one that lies inside impassable terrain. */
wf_status wf_navmesh_fit(const wf_ground *ground, wf_ground_scratch *scratch, const wf_walker *walker,
                         const wf_navmesh **fitted);
bool wf_navmesh_reseat(const wf_navmesh *mesh, wf_spot *spot);

/* A straight line followed over the floor. It may graze corners and run along walls. */
typedef enum wf_ray_state { WF_RAY_GOING, WF_RAY_ARRIVED, WF_RAY_BLOCKED } wf_ray_state;

typedef struct wf_ray {
    wf_xy from, to, heading; /* the heading has length 1 */
    double length;
    bool keep_left; /* which side it takes of a wall of no thickness that it meets end on */
    wf_ray_state state;
    /* The last step: */
    uint32_t face;
    double begin, end; /* distances from `from`; they may be equal */
    double weight;     /* along a shared side, the lower of the two faces' */
    uint32_t wall;     /* once blocked: the corner at which that wall begins */
    uint32_t exit;     /* while going: the corner by whose side, or vertex, it leaves for `next_face` */
    bool by_vertex;
    uint32_t next_face, steps;
} wf_ray;

/* `face` holds `from`. */
static inline wf_ray wf_ray_begin(uint32_t face, wf_xy from, wf_xy to)
{
    const double length = wf_xy_distance(from, to);
    const wf_xy heading = length > 0 ? (wf_xy){(to.x - from.x) / length, (to.y - from.y) / length} : (wf_xy){1, 0};
    return (wf_ray){
        .from = from, .to = to, .heading = heading, .length = length, .face = face, .wall = WF_NONE, .next_face = face};
}

/* Crosses one face. Call it while the state is WF_RAY_GOING. */
void wf_ray_step(const wf_navmesh *mesh, wf_ray *ray);

static inline wf_xy wf_ray_point(const wf_ray *ray, double distance)
{
    return distance >= ray->length ? ray->to : wf_xy_between(ray->from, ray->to, distance / ray->length);
}

/* Whether a point that both faces hold is one place, rather than two storeys or the two sides of a thin wall. */
bool wf_faces_meet_at(const wf_navmesh *mesh, uint32_t a, uint32_t b, wf_xy at);

/* Whether the ray has arrived, and on the floor that this face is part of. */
static inline bool wf_ray_reached(const wf_navmesh *mesh, const wf_ray *ray, uint32_t face)
{
    return ray->state == WF_RAY_ARRIVED && wf_faces_meet_at(mesh, ray->face, face, ray->to);
}

/* A point at which a walk turns. */
typedef struct wf_bend {
    wf_xy at;
    uint32_t face; /* any that holds it; WF_NONE for wherever the line from the bend before arrives */
} wf_bend;
typedef WF_ARRAY(wf_bend) wf_bends;

/* The effort of going straight between two bends that name their faces, taking the floor for even within each face.
 * Infinite if there is no such way. The second is for where one is known to exist, and is quick on plain ground. */
double wf_straight_effort(const wf_navmesh *mesh, const wf_bend *from, const wf_bend *to);
double wf_stretch_effort(const wf_navmesh *mesh, const wf_bend *from, const wf_bend *to);

/* Gives the walk the points, length and effort of the line from its start, by these bends, to its goal. Bends may
 * repeat or be straight. WF_INTERNAL if the line is seen to leave the floor; on level ground of one weight it is
 * followed only for WF_PATH_CELLS. */
wf_status wf_navmesh_lay_walk(const wf_navmesh *mesh, const wf_bend *bends, size_t count, wf_walk *walk);

/* The same, but quicker over each stretch, to a bend or the goal, that `plain` says crosses only plain faces. */
wf_status wf_navmesh_lay_known_walk(const wf_navmesh *mesh, const wf_bend *bends, size_t count, const uint8_t *plain,
                                    wf_walk *walk);

/* The planner lends a kind one wf_ground_scratch. This gives each of its users a part of its own, or NULL when memory
 * runs out. */
typedef enum wf_scratch_user { WF_SCRATCH_SEARCH, WF_SCRATCH_REFINE, WF_SCRATCH_FIT, WF_SCRATCH_USERS } wf_scratch_user;
wf_ground_scratch *wf_navmesh_scratch(wf_ground_scratch *whole, wf_scratch_user user);

#endif
