isobar_library(isobar_trace SOURCES activity_builder.cpp totals.cpp PUBLIC isobar_capture)
