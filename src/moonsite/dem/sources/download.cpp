// Rasters on the web into files in the cache: first their labels and headers, which say how much is needed,
// and then that.
#include <sys/file.h>

#include <map>

#include "moonsite/core/text.h"
#include "moonsite/dem/sources/cached_file.h"
#include "moonsite/dem/sources/entries.h"
#include "moonsite/dem/sources/raster_part.h"
#include "moonsite/io/npy.h"

namespace moonsite {
namespace {

/// A label is fetched before the plan is shown and the disk's room is checked.
constexpr std::size_t most_label_megabytes = 16;

/// Over four times the whole of SLDEM2015 in floats.
constexpr std::size_t most_raster_megabytes = 200'000;

std::string extension_of(const std::string& address) {
    return lower_case(fs::path(file_name_in(address)).extension().string());
}

/// The data file that a PDS3 or PDS4 label names; empty if it names none.
std::string data_file_named_in(std::string_view label) {
    for (const std::string_view key : {"^IMAGE", "FILE_NAME", "<file_name>"}) {
        // A compressed product's label describes the uncompressed file too.
        if (key == "^IMAGE" && label.find("= COMPRESSED_FILE") != std::string_view::npos) continue;
        const std::size_t at = label.find(key);
        if (at == std::string_view::npos) continue;
        const std::size_t begin =
            std::min(label.find_first_not_of(" =(\"\r\n", at + key.size()), label.size());
        const std::string_view name = label.substr(begin, label.find_first_of("\",<\r\n", begin) - begin);
        if (name.find('.') != std::string_view::npos) return fs::path(trimmed(name)).filename();
    }
    return "";
}

/// One raster: a data file, and perhaps a label.
class Download {
public:
    Download(RemoteRaster raster, const fs::path& cache) : raster_(std::move(raster)), cache_(cache) {
        const std::string& address = raster_.address;
        const std::string extension = extension_of(address);
        const std::string name = file_name_in(address);
        // Labels name their files in capitals, even on a server whose names are in lower case.
        const auto beside = [&](const std::string& other) {
            return sibling_of(address, name == lower_case(name) ? lower_case(other) : other);
        };
        if (extension == ".lbl" || extension == ".xml") {
            label_.emplace(address, cache, most_label_megabytes);
            label_->get(label_->all());
            const std::string data = data_file_named_in(MappedFile(label_->parts()).text());
            if (data.empty()) reject("it is not a label that names a data file");
            data_.emplace(beside(data), cache, most_raster_megabytes);
        } else {
            data_.emplace(address, cache, most_raster_megabytes);
            if (extension == ".img" || extension == ".jp2")
                seek_label(beside(fs::path(name).replace_extension(".LBL")));
        }
        plan();
    }

    PlannedDownload planned() const { return {data_->address(), data_->cost_of(needed_)}; }

    /// The file to read as a DEM; empty if the raster has nothing round the place.
    fs::path fetch(const ByteCounter& count) {
        if (needed_.size() == 0) return {};
        data_->get(needed_, count);
        if (raster_.reach_m > 0) return copy_of_part();
        require_whole();
        const fs::path data = data_->whole();
        const fs::path label = label_ ? label_->whole() : "";
        return data_->address() == raster_.address ? data : label;
    }

private:
    /// A note of its absence lets the next run work offline.
    void seek_label(const std::string& address) {
        const fs::path note = fs::path(data_->parts()) += ".no-label";
        if (fs::exists(note)) return;
        try {
            label_.emplace(address, cache_, most_label_megabytes);
            label_->get(label_->all());
        } catch (const AbsentFile&) {
            write_file(note, {});
        }
    }

    GDALDatasetUniquePtr open() const {
        GDALDatasetUniquePtr dataset;
        for (const std::optional<CachedFile>* file : {&label_, &data_}) {
            if (dataset || !*file) continue;
            dataset.reset(GDALDataset::Open((*file)->parts().c_str(), GDAL_OF_RASTER));
            if (dataset && dataset->GetRasterCount() == 0) dataset.reset();
        }
        return dataset;
    }

    /// The whole file is needed unless its head says where the rows are.
    void plan() {
        needed_ = data_->all();
        const GDALDatasetUniquePtr dataset = raster_.reach_m > 0 ? open() : nullptr;
        if (!dataset) return;
        const std::optional<Window> window = window_of(*dataset, raster_);
        needed_ = window ? bytes_of_rows(*dataset, *window).value_or(needed_) : ByteRange{};
        if (needed_.end > data_->facts().length) reject("it is shorter than its own header says");
    }

    /// A server may give a wrong length, or a page of apology, with every sign of success.
    void require_whole() {
        if (extension_of(raster_.address) == ".npy") {
            try {
                parse_npy(MappedFile(data_->parts()).bytes(), "it");
            } catch (const InputError& error) {
                reject(error.what());
            }
            return;
        }
        const GDALDatasetUniquePtr dataset = open();
        if (!dataset) reject("what arrived is not a raster that GDAL reads");
        const Window all{0, 0, dataset->GetRasterXSize(), dataset->GetRasterYSize()};
        const std::optional<ByteRange> rows = bytes_of_rows(*dataset, all);
        double last_pixel = 0;
        const bool is_whole =
            rows ? rows->end <= data_->facts().length
                 : dataset->GetRasterBand(1)->RasterIO(GF_Read, all.width - 1, all.height - 1, 1, 1,
                                                       &last_pixel, 1, 1, GDT_Float64, 0, 0) == CE_None;
        if (!is_whole) reject("it is shorter than its own header says");
    }

    fs::path copy_of_part() {
        const GDALDatasetUniquePtr dataset = open();
        if (!dataset) reject("what arrived is not a raster that GDAL reads");
        const std::optional<Window> window = window_of(*dataset, raster_);
        if (!window) return {};
        const std::string recipe = fmt::format("{} {} {} {} {} {} {} {}", data_->address(),
                                               data_->facts().version, data_->facts().length, window->x,
                                               window->y, window->width, window->height, raster_.scale);
        fs::path file = cache_ / "windows" / hash_of({bytes_of(recipe)}) /
                        data_->parts().filename().replace_extension(".tif");
        if (fs::exists(file)) return file;
        fs::create_directories(file.parent_path());
        const CopyResult result = copy_window(*dataset, *window, raster_.scale, file);
        if (result == CopyResult::unreadable) reject("what arrived is damaged");
        return result == CopyResult::written ? file : fs::path();
    }

    [[noreturn]] void reject(std::string_view cause) {
        for (std::optional<CachedFile>* file : {&label_, &data_}) {
            if (*file) (*file)->discard();
        }
        throw MachineError("cannot download {}: {}", raster_.address, cause);
    }

    RemoteRaster raster_;
    fs::path cache_;
    std::optional<CachedFile> label_;
    std::optional<CachedFile> data_;
    ByteRange needed_;
};

std::vector<fs::path> download_all(const std::vector<RemoteRaster>& rasters, const fs::path& cache,
                                   const DownloadWatcher& watcher) {
    // One address may be wanted twice, as for two of its bands.
    std::map<std::string, Download> downloads;
    std::vector<PlannedDownload> plan;
    double total = 0;
    for (const RemoteRaster& raster : rasters) {
        const auto [entry, is_new] = downloads.try_emplace(raster.address, raster, cache);
        const PlannedDownload planned = entry->second.planned();
        if (is_new && planned.bytes > 0) plan.push_back(planned);
        total += is_new ? static_cast<double>(planned.bytes) : 0;
    }
    require_free_space(cache, total);
    if (!plan.empty()) watcher.on_plan(plan);

    std::vector<fs::path> files;
    files.reserve(rasters.size());
    for (const RemoteRaster& raster : rasters)
        files.push_back(downloads.at(raster.address).fetch(watcher.on_bytes));
    return files;
}

}  // namespace

void moonsite_download(const std::vector<RemoteRaster>& rasters, const fs::path& cache,
                       const DownloadWatcher& watcher, std::vector<fs::path>& files) {
    start_gdal();
    // Runs that share the cache take turns, so the second finds what the first has fetched.
    fs::create_directories(cache);
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> lock(std::fopen((cache / "lock").c_str(), "ae"),
                                                               std::fclose);
    if (lock) flock(fileno(lock.get()), LOCK_EX);

    // Each file may turn out once to have changed since its parts were fetched.
    for (std::size_t changes = 0;; ++changes) {
        try {
            files = download_all(rasters, cache, watcher);
            return;
        } catch (const ChangedFile&) {
            if (changes == rasters.size()) throw;
        }
    }
}

}  // namespace moonsite
