#include "cli.h"

#include <malloc.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>

#include "moonsite/core/error.h"
#include "moonsite/core/progress.h"
#include "moonsite/core/text.h"

namespace moonsite {

namespace {

/// On standard error: a bar on a terminal, and otherwise a line twice a minute.
void show_progress(std::string_view label, int percent) {
    using Clock = std::chrono::steady_clock;
    static std::atomic<Clock::time_point> logged = Clock::now();
    if (isatty(STDERR_FILENO) != 0) {
        if (percent == Progress::finished) {
            std::fputs("\r\033[K", stderr);
        } else {
            fmt::print(stderr, "\r{} [{:<25}] {:3} %", label, std::string(percent / 4, '#'), percent);
        }
    } else if (percent != Progress::finished && Clock::now() - logged.load() > std::chrono::seconds(30)) {
        logged = Clock::now();
        fmt::print(stderr, "{}: {} %\n", label, percent);
    }
}

/// A message may quote a cell of any length, or of a file that is not text.
std::string printable(std::string_view message) {
    constexpr std::size_t longest = 4000;
    std::string text = message.size() <= longest ? std::string(message)
                                                 : fmt::format("{} ... {}", message.substr(0, longest / 2),
                                                               message.substr(message.size() - longest / 2));
    const auto is_control = [](unsigned char c) { return std::iscntrl(c) != 0 && std::isspace(c) == 0; };
    std::ranges::replace_if(text, is_control, '?');
    return text;
}

}  // namespace

int run_command(CLI::App& app, int argc, char** argv, const std::function<int()>& command) {
    const auto fail = [&](int status, std::string_view message) {
        fmt::print(stderr, "{}: {}\n", app.get_name(), printable(message));
        return status;
    };
    // A limit on file size should be an error like a full disk, and not a signal.
    static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
    // Working buffers come and go by the thousand. Handing each back to the kernel costs a tenth of a run.
    mallopt(M_MMAP_THRESHOLD, 4 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
    mallopt(M_TOP_PAD, 4 << 20);
    listen_to_progress(show_progress);
    try {
        app.set_version_flag("--version", "Moonsite " MOONSITE_VERSION);
        app.parse(argc, argv);
        const int status = command();
        return std::fflush(stdout) == 0 ? status : fail(3, "cannot write to standard output");
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ParseError& error) {
        return fail(2, fmt::format("{} (see --help)", error.what()));
    } catch (const InputError& error) {
        return fail(2, error.what());
    } catch (const std::bad_alloc&) {
        return fail(3, "out of memory");
    } catch (const std::exception& error) {
        return fail(3, error.what());
    }
}

const CLI::Validator& native_path() {
    static const CLI::Validator validator(
        [](std::string& path) -> std::string {
            if (path.empty()) return "the path is empty";
            // The shell leaves a tilde alone after an equals sign.
            if (const char* home = std::getenv("HOME"); home != nullptr && path.starts_with("~/"))
                path.replace(0, 1, home);
            if (path.starts_with("\\\\")) return path + " is a Windows network path; give a Linux path";
            if (path.size() < 3 || std::isalpha(static_cast<unsigned char>(path[0])) == 0 || path[1] != ':')
                return "";
            const std::string drive = "/mnt/" + lower_case(path.substr(0, 1));
            if ((path[2] != '\\' && path[2] != '/') || !std::filesystem::is_directory(drive)) {
                return fmt::format(
                    "{} is a Windows path; give it in quotes under WSL, where the drive is {}, or give a "
                    "Linux path",
                    path, drive);
            }
            std::ranges::replace(path, '\\', '/');
            path = drive + path.substr(2);
            return "";
        },
        "");
    return validator;
}

CLI::Option* add_path(CLI::App& app, const std::string& name, std::string& path, const std::string& help) {
    return app.add_option(name, path, help)->transform(native_path())->type_name("PATH");
}

void add_site(CLI::App& app, std::string& site) {
    site = default_site;
    add_path(app, "site", site, "The site folder (default output/site)");
}

void add_threads(CLI::App& app, int& threads) {
    app.add_option("--threads", threads, "Threads to use (default: every core)")
        ->check(CLI::Range(1, 4096).description(""))
        ->type_name("N");
}

void add_force(CLI::App& app, Overwrite& overwrite) {
    overwrite = Overwrite::only_ours;
    app.add_flag_callback(
        "--force", [&overwrite] { overwrite = Overwrite::any_file; },
        "Replace files that Moonsite did not write, or that were edited since");
}

}  // namespace moonsite
