#ifndef COMMON_CLOUD_NORMALS_H
#define COMMON_CLOUD_NORMALS_H

#include "common/cloud/cloud.h"

enum { MOST_NORMAL_AXES = 3 };

struct normal_arguments {
    struct batch_view cloud;
    const void *queries; /* NULL without a viewpoint */
    double viewpoint[MOST_NORMAL_AXES];
    void *normals;
    void *curvatures;
};

CLOUD_STEPS(fit_planes);

#endif
