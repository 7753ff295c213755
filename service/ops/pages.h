/* Giving memory back to the system. */
#ifndef WF_OPS_PAGES_H
#define WF_OPS_PAGES_H

#include <stdlib.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

/* A world is freed in pieces that lie among others, and glibc keeps such pages: each reload would leave more. */
static inline void wf_return_free_pages(void)
{
#ifdef __GLIBC__
    (void)malloc_trim(0);
#endif
}

#endif
