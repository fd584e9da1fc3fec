isobar_library(isobar_trace
  SOURCES activity_builder.cpp event_store.cpp findings.cpp frame_store.cpp lane.cpp rank_merger.cpp
  rank_totals.cpp recording.cpp step_index.cpp totals.cpp
  PUBLIC isobar_capture)
