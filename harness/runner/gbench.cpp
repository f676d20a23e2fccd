// Lets Google Benchmark time the runner's long loop. A plug-in, so that the runner needs no C++.
#include <benchmark/benchmark.h>

#include <cstdint>
#include <vector>

namespace {

struct RealTime : benchmark::BenchmarkReporter {
  double seconds = 0;
  bool ReportContext(const Context &) override { return true; }
  void ReportRuns(const std::vector<Run> &runs) override {
    seconds = runs.front().real_accumulated_time;
  }
};

}  // namespace

extern "C" double fqb_gbench(void (*run_batches)(uint64_t), uint64_t batches) {
  auto body = [=](benchmark::State &state) {
    while (state.KeepRunningBatch(batches)) run_batches(batches);
  };
  benchmark::RegisterBenchmark("trace", body)->Iterations(batches)->UseRealTime();
  RealTime reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter, "trace");
  benchmark::ClearRegisteredBenchmarks();
  return reporter.seconds;
}
