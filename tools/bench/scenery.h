/* Seeded 3D scenes, in metres with z up. Each adds to an empty `faces`, and gives false when memory runs out. */
#ifndef WF_BENCH_SCENERY_H
#define WF_BENCH_SCENERY_H

#include "navmesh/mesh.h"

/* A flat navmesh: the streets between `side` by `side` crooked blocks, some closed, round lakes. */
bool wf_scenery_city(uint32_t seed, uint32_t side, wf_faces *faces);

enum { WF_TOWER_STOREYS = 4 };

/* Level geometry: storeys of `side` by `side` rooms, with doors, pillars and ramps. */
bool wf_scenery_tower(uint32_t seed, uint32_t side, wf_faces *faces);

#endif
