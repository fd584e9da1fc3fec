isobar_library(isobar_trace
  SOURCES activity_builder.cpp event_search.cpp event_store.cpp findings.cpp frame_store.cpp lane.cpp names.cpp
          rank_merger.cpp rank_totals.cpp recording.cpp statistics.cpp step_index.cpp totals.cpp
  PUBLIC isobar_capture
  PRIVATE simdjson::simdjson)
