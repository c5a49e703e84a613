// Built in, because tests and supervisors start this program with an environment of their own. Reports go to files, as
// a test may expect a failure and not read why.

extern "C" {

const char* __asan_default_options() { return "log_path=" SANDLOT_SANITIZER_REPORTS "/report:exitcode=66"; }
const char* __ubsan_default_options() {
  return "log_path=" SANDLOT_SANITIZER_REPORTS "/report:exitcode=66:print_stacktrace=1";
}
const char* __tsan_default_options() { return "log_path=" SANDLOT_SANITIZER_REPORTS "/report"; }
}
