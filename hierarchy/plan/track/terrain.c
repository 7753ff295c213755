/* The least that an open stretch of mixed terrain takes: the cheapest way through a lattice that is laid along it, a
 * column at a time. Each point weighs as the lightest floor that it stands for, so a walk may hug any border. */
#include "hierarchy/plan/track/judge.h"

enum { MOST_COLUMNS = 14, MOST_ROWS = 2 * MOST_COLUMNS + 1, WIDEST_SWERVE = 6 };

static const double COLUMNS_A_TOLERANCE = 3;
static const double SURE_SHARE = 0.98; /* the lattice has only so many headings */

typedef struct lattice {
    wf_tread *tread;
    wf_point from, to, aside; /* the last is from one row to the next, which is half as far as the next column */
    int columns;
    double spacing;
} lattice;

typedef struct column {
    double weights[MOST_ROWS], efforts[MOST_ROWS];
} column;

static wf_point lattice_point(const lattice *net, int number, int row)
{
    const wf_point at = wf_part_way(net->from, net->to, (double)number / net->columns);
    return (wf_point){at.x + row * net->aside.x, at.y + row * net->aside.y, at.z + row * net->aside.z};
}

static lattice lay_lattice(wf_judge *judge, wf_point from, wf_point to)
{
    const uint32_t up = judge->tread.ground->up;
    const wf_point a = wf_to_ground_axes(from, up), b = wf_to_ground_axes(to, up);
    const double length = hypot(b.x - a.x, b.y - a.y);
    const int columns = (int)fmin(1 + ceil(COLUMNS_A_TOLERANCE * length / judge->to.distance), MOST_COLUMNS);
    const wf_point aside = {(a.y - b.y) / (2 * columns), (b.x - a.x) / (2 * columns), 0};
    return (lattice){&judge->tread, from, to, wf_to_user_axes(aside, up), columns, length / columns};
}

double wf_least_effort(wf_judge *judge, const wf_spot *from, const wf_spot *to, double doubt, double straight)
{
    const lattice net = lay_lattice(judge, from->at, to->at);
    const wf_ground *ground = net.tread->ground;
    const wf_tread_kind *kind = ground->kind->tread;
    const double lightest = kind->lightest(net.tread, from, INFINITY);
    double lengths[2 * WIDEST_SWERVE + 1];
    for (int swerve = -WIDEST_SWERVE; swerve <= WIDEST_SWERVE; swerve++)
        lengths[WIDEST_SWERVE + swerve] = kind->span(ground, from->at, lattice_point(&net, 1, swerve));
    column last, next = {{0}, {0}};
    for (int row = 0; row < MOST_ROWS; row++)
        next.efforts[row] = row == MOST_COLUMNS ? 0 : INFINITY;
    next.weights[MOST_COLUMNS] = kind->lightest(net.tread, from, doubt + net.spacing / 4);
    for (int number = 1; number <= net.columns; number++) {
        last = next;
        const int side = number == net.columns ? 0 : net.columns;
        for (int row = MOST_COLUMNS - net.columns; row <= MOST_COLUMNS + net.columns; row++) {
            next.efforts[row] = INFINITY;
            const wf_point at = lattice_point(&net, number, row - MOST_COLUMNS);
            const double left = lightest * kind->span(ground, at, to->at);
            if (abs(row - MOST_COLUMNS) > side || lightest * kind->span(ground, from->at, at) + left > straight)
                continue;
            /* An end may truly be anywhere within the doubt, and so may the walk as it leaves it. */
            const int from_end = number < net.columns - number ? number : net.columns - number;
            const double look = net.spacing / 4 + doubt / (1 + from_end * net.spacing / (2 * doubt + 1e-9));
            const double weight = next.weights[row] = kind->weight_near(net.tread, at, look);
            for (int other = row > WIDEST_SWERVE ? row - WIDEST_SWERVE : 0;
                 other <= row + WIDEST_SWERVE && other < MOST_ROWS; other++) {
                const double effort =
                    last.efforts[other] + lengths[WIDEST_SWERVE + row - other] * (last.weights[other] + weight) / 2;
                next.efforts[row] = effort < next.efforts[row] ? effort : next.efforts[row];
            }
            net.tread->work++;
        }
    }
    return SURE_SHARE * fmin(next.efforts[MOST_COLUMNS], straight);
}
