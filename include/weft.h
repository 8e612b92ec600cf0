/* Weft: the GraphBLAS, and Weft's own extensions to it. */
#ifndef WEFT_H
#define WEFT_H

#include "GraphBLAS.h"

#include "weft/cloud.h"
#include "weft/device.h"
#include "weft/embed.h"
#include "weft/frontier.h"
#include "weft/fused.h"
#include "weft/graph.h"
#include "weft/inspect.h"
#include "weft/io.h"
#include "weft/progress.h"
#include "weft/ranking.h"
#include "weft/semiring.h"
#include "weft/settings.h"
#include "weft/table.h"

#endif
