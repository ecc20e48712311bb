#ifndef ASSAY_MOVEMENT_H
#define ASSAY_MOVEMENT_H
#endif
