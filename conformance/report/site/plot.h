/* A small plot as inline SVG. Series differ in colour, marker and dashes. */
#ifndef REPORT_SITE_PLOT_H
#define REPORT_SITE_PLOT_H

#include <glib.h>
#include <stdbool.h>

/* A point that is not finite, or not positive on a logarithmic axis, is left out and breaks a line.
 * One beyond a given range is drawn on its edge. */
typedef struct {
    double x;
    double y;
} PlotPoint;

typedef struct {
    const char *label; /* NULL keeps it out of the legend */
    const PlotPoint *points;
    size_t count;
    bool joined; /* a line, or else a marker at each point */
} PlotSeries;

typedef struct {
    double at;
    const char *label; /* about seven characters fit */
} PlotTick;

typedef struct {
    const char *title;
    bool logarithmic;
    double low; /* unless low < high, the range covers the points and the ticks */
    double high;
    const PlotTick *ticks; /* NULL for round numbers */
    size_t tick_count;
} PlotAxis;

typedef struct {
    const char *title; /* the caption */
    PlotAxis x;
    PlotAxis y;
    const PlotSeries *series;
    size_t series_count;
} Plot;

/* Titles and labels are text, and may be anyone's. Plots that follow each other share a row. */
void put_plot(GString *page, const Plot *plot);

#endif
