// A shader cache that is keyed by records, filled from several threads, saved and replayed.

#include <maxrec.h>

#include <algorithm>
#include <cstring>
#include <future>
#include <iostream>
#include <memory>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <unordered_map>
#include <vector>

namespace {

struct Free {
    void operator()(MaxrecError *it) const { maxrec_error_free(it); }
    void operator()(MaxrecRecord *it) const { maxrec_record_free(it); }
    void operator()(MaxrecRequest *it) const { maxrec_request_free(it); }
    void operator()(MaxrecText *it) const { maxrec_text_free(it); }
    void operator()(MaxrecTranslation *it) const { maxrec_translation_free(it); }
    void operator()(MaxrecTranslator *it) const { maxrec_translator_free(it); }
};

template <class T> using Owned = std::unique_ptr<T, Free>;

void check(MaxrecError *error) {
    if (Owned<MaxrecError> owned{error}) throw std::runtime_error(owned->message);
}

void expect(bool condition, const char *what) {
    if (!condition) throw std::logic_error(std::string("expected ") + what);
}

// A function's result is its last argument, so these two wrap nearly all of them.
template <class T, class Function, class... Arguments> T get(Function function, Arguments... arguments) {
    T result{};
    if constexpr (std::is_class_v<T>) result.size = sizeof result;
    check(function(arguments..., &result));
    return result;
}

template <class T, class Function, class... Arguments> Owned<T> make(Function function, Arguments... arguments) {
    return Owned<T>{get<T *>(function, arguments...)};
}

// A compute program that copies a texel to a buffer. Every fourth word is a scheduling word.
constexpr uint64_t CODE[] = {
    0x001f8000fc0007e0,
    0xc0b80080aff70400, // TEX.LZ R0, R4, RZ, 0x8, 2D, 0x1;
    0x4c98078005070008, // MOV R8, c[0x0][0x140];
    0x4c98078005170009, // MOV R9, c[0x0][0x144];
    0x001f8000fc0007e0,
    0xeedc200000070800, // STG.E [R8], R0;
    0xe30000000007000f, // EXIT;
};

struct Gpu {
    MaxrecNumberType texture_type;

    MaxrecGuest guest() {
        MaxrecGuest guest{};
        guest.size = sizeof guest;
        guest.context = this;
        guest.read_code = [](void *, uint32_t address, uint8_t *buffer, size_t length) -> size_t {
            if (address >= sizeof CODE) return 0;
            length = std::min(length, sizeof CODE - address);
            std::memcpy(buffer, reinterpret_cast<const uint8_t *>(CODE) + address, length);
            return length;
        };
        guest.texture = [](void *context, const MaxrecHandle *, MaxrecTextureInfo *answer) {
            answer->number = static_cast<Gpu *>(context)->texture_type;
            return true;
        };
        return guest;
    }
};

struct ByRecord {
    size_t operator()(const MaxrecRecord *it) const { return get<uint64_t>(maxrec_record_hash, it); }
    bool operator()(const MaxrecRecord *a, const MaxrecRecord *b) const { return get<bool>(maxrec_record_equal, a, b); }
};

// Each key is the record within its own translation.
using Cache = std::unordered_map<const MaxrecRecord *, Owned<MaxrecTranslation>, ByRecord, ByRecord>;

Cache fill(const MaxrecRequest *request, const MaxrecProfile *profile) {
    std::vector<std::future<Owned<MaxrecTranslation>>> jobs;
    for (MaxrecNumberType type : {MAXREC_NUMBER_FLOAT, MAXREC_NUMBER_UNSIGNED, MAXREC_NUMBER_FLOAT}) {
        jobs.push_back(std::async(std::launch::async, [=] {
            Gpu gpu{type};
            const MaxrecGuest guest = gpu.guest();
            auto translator = make<MaxrecTranslator>(maxrec_translator_new);
            return make<MaxrecTranslation>(maxrec_translate, translator.get(), request, &guest, profile);
        }));
    }
    Cache cache;
    for (auto &job : jobs) {
        auto translation = job.get();
        const MaxrecRecord *record = translation->record;
        cache.try_emplace(record, std::move(translation));
    }
    return cache;
}

void draw(const Cache &cache, const MaxrecRequest *request, const MaxrecProfile *profile, Gpu gpu) {
    const MaxrecGuest guest = gpu.guest();
    auto found = std::find_if(cache.begin(), cache.end(), [&](const auto &entry) {
        return get<bool>(maxrec_record_holds_for_same_code, entry.first, request, &guest, profile);
    });
    expect(found != cache.end(), "a record that holds");

    const MaxrecReflection *reflection = found->second->reflection;
    expect(get<MaxrecTexture>(maxrec_reflection_texture, reflection, 0u).number == gpu.texture_type, "its type");
    expect(get<MaxrecExecution>(maxrec_reflection_execution, reflection).workgroup_size[0] == 64, "its launch");
    auto buffer = get<MaxrecStorageBuffer>(maxrec_reflection_storage_buffer, reflection, 0u);
    expect(buffer.pointer.offset == 0x140 && buffer.access == MAXREC_ACCESS_WRITE, "a buffer that is written");
}

void save_and_replay(const Cache &cache) {
    auto translator = make<MaxrecTranslator>(maxrec_translator_new);
    for (const auto &[record, old] : cache) {
        auto json = make<MaxrecText>(maxrec_record_to_json, record);
        auto loaded = make<MaxrecRecord>(maxrec_record_from_json, json->bytes, json->length);
        expect(get<uint32_t>(maxrec_record_output_version, loaded.get()) == maxrec_output_version(), "this version");
        expect(cache.count(loaded.get()) == 1, "the same key");

        auto again = make<MaxrecTranslation>(maxrec_replay, translator.get(), loaded.get());
        expect(std::equal(old->words, old->words + old->word_count, again->words, again->words + again->word_count),
               "the same module");
        std::cout << "replayed " << again->word_count << " words from " << json->length << " bytes of JSON\n";
    }
}

} // namespace

int main() try {
    const auto profile = get<MaxrecProfile>(maxrec_profile_preset, "mobile");
    auto request = make<MaxrecRequest>(maxrec_request_new, MAXREC_STAGE_COMPUTE);
    auto program = get<MaxrecProgram>(maxrec_request_get_program, request.get());
    program.workgroup_size[0] = 64;
    check(maxrec_request_set_program(request.get(), &program));

    const Cache cache = fill(request.get(), &profile);
    expect(cache.size() == 2, "two modules from three translations");
    draw(cache, request.get(), &profile, Gpu{MAXREC_NUMBER_UNSIGNED});
    draw(cache, request.get(), &profile, Gpu{MAXREC_NUMBER_FLOAT});
    save_and_replay(cache);
} catch (const std::exception &error) {
    std::cerr << error.what() << '\n';
    return 1;
}
