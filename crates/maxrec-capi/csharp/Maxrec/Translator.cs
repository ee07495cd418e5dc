using System;
using static Maxrec.Interop;
using static Maxrec.Native;

namespace Maxrec;

/// <summary>The reused memory of translations. Keep one for each thread: calls to one take turns.</summary>
public sealed unsafe class Translator() : Owned<MaxrecTranslator>(New())
{
    /// <summary>The profile of a name, such as <c>desktop</c>, <c>mobile</c> or <c>moltenvk</c>.</summary>
    public static MaxrecProfile Preset(string name)
    {
        MaxrecProfile profile = Sized<MaxrecProfile>();
        fixed (byte* text = Utf8(name))
        {
            Check(maxrec_profile_preset(text, &profile));
        }
        return profile;
    }

    private static MaxrecTranslator* New()
    {
        MaxrecTranslator* translator;
        Check(maxrec_translator_new(&translator));
        return translator;
    }

    /// <summary>Translates one program as it is given.</summary>
    public Translation Translate(Request request, IGuest guest, MaxrecProfile profile)
    {
        using var programs = new Programs();
        programs.Add(request, guest);
        using Pipeline pipeline = Translate(programs, profile, MAXREC_LINKING_AS_GIVEN);
        return pipeline.Modules(0)[0];
    }

    /// <summary>Translates and links all stages.</summary>
    public Pipeline Translate(Programs programs, MaxrecProfile profile, uint linking = MAXREC_LINKING_FORWARD)
    {
        using var own = Lend();
        using var all = programs.Lend();
        MaxrecPipeline* pipeline;
        profile = Sized(profile);
        lock (Turn)
        {
            return Pipeline.Checked(maxrec_pipeline_translate(own, all, linking, &profile, &pipeline), pipeline)!;
        }
    }

    internal object Turn { get; } = new();

    private protected override void Free(MaxrecTranslator* pointer) => maxrec_translator_free(pointer);
}
