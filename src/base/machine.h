/* A process's share of a machine that several ranks run on. It gives the defaults of two settings.
 */
#ifndef BASE_MACHINE_H
#define BASE_MACHINE_H

extern struct machine_share {
    int place;   /* the number of its GPU, which goes round again if there are too few */
    int threads; /* or 0 */
} machine_share;

#endif
