isobar_library(isobar_trace SOURCES totals.cpp PUBLIC isobar_capture)
