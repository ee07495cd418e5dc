using System;
using static Maxrec.Interop;
using static Maxrec.Native;

namespace Maxrec;

/// <summary>The pipelines of one host, with a store if it has a path. Threads may share it.</summary>
public sealed unsafe class Cache(MaxrecProfile profile, string? path = null) : Owned<MaxrecCache>(Open(Sized(profile), path))
{
    private static MaxrecCache* Open(MaxrecProfile profile, string? path)
    {
        MaxrecCache* cache;
        fixed (byte* name = Utf8(path ?? ""))
        {
            Check(path == null ? maxrec_cache_new(&profile, &cache) : maxrec_cache_open(name, &profile, &cache));
        }
        return cache;
    }

    /// <summary>Translates all that the store holds, on all cores.</summary>
    public MaxrecLoaded WarmUp() => One<MaxrecLoaded>((_, result) => { using var own = Lend(); return maxrec_cache_warm_up(own, result); });

    /// <summary>Takes in another store, which may come from any host.</summary>
    public MaxrecLoaded Merge(string other) => One<MaxrecLoaded>((_, result) =>
    {
        using var own = Lend();
        fixed (byte* name = Utf8(other))
        {
            return maxrec_cache_merge(own, name, result);
        }
    });

    /// <summary>Takes in a cache of yuzu or Ryujinx, with the options, bindings and supplies of a request.</summary>
    public MaxrecLoaded Import(string other, Request model, uint linking = MAXREC_LINKING_FORWARD) => One<MaxrecLoaded>((_, result) =>
    {
        using var own = Lend();
        using var request = model.Lend();
        fixed (byte* name = Utf8(other))
        {
            return maxrec_cache_import(own, name, linking, request, result);
        }
    });

    /// <summary>The pipeline for some programs. Only the stages that it has not met in this state are translated.</summary>
    public Pipeline Get(Translator translator, Programs programs, uint linking = MAXREC_LINKING_FORWARD)
    {
        using var own = Lend();
        using var memory = translator.Lend();
        using var all = programs.Lend();
        MaxrecPipeline* pipeline;
        lock (translator.Turn)
        {
            return Pipeline.Checked(maxrec_cache_pipeline(own, memory, all, linking, &pipeline), pipeline)!;
        }
    }

    /// <summary>The pipeline for some programs, if it is in memory.</summary>
    public Pipeline? Find(Programs programs, uint linking = MAXREC_LINKING_FORWARD)
    {
        using var own = Lend();
        using var all = programs.Lend();
        MaxrecPipeline* pipeline;
        return Pipeline.Checked(maxrec_cache_find(own, all, linking, &pipeline), pipeline);
    }

    /// <summary>Writes what is new to the store, and waits for the disk.</summary>
    public void Commit()
    {
        using var own = Lend();
        Check(maxrec_cache_commit(own));
    }

    private protected override void Free(MaxrecCache* pointer) => maxrec_cache_free(pointer);
}
