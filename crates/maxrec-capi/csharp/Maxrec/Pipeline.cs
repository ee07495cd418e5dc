using System;
using System.Runtime.InteropServices;
using static Maxrec.Interop;
using static Maxrec.Native;

namespace Maxrec;

/// <summary>What an element of a descriptor must hold. The fields are those of <see cref="MaxrecWrite"/>.</summary>
public sealed record DescriptorWrite(
    MaxrecBinding Binding, uint Element, uint Kind, uint Resource, uint Program, uint Contents,
    uint Slot, uint Handle, ulong Address, uint? Bytes, uint[] Words);

/// <summary>What to bind for one draw or dispatch.</summary>
public sealed record Resources(DescriptorWrite[] Writes, uint[] PushConstants, MaxrecSpecialization[] Specialization);

/// <summary>A guest's pipeline, as a plan of steps for the host.</summary>
public sealed unsafe class Pipeline : Owned<MaxrecPipeline>
{
    private Pipeline(MaxrecPipeline* pipeline) : base(pipeline) { }

    internal static Pipeline? Checked(MaxrecError* error, MaxrecPipeline* pipeline)
    {
        // A guest may have thrown though the call has succeeded, and the result must be freed then too.
        Pipeline? owner = pipeline == null ? null : new(pipeline);
        Check(error);
        return owner;
    }

    private MaxrecPipelineSummary Summary =>
        One<MaxrecPipelineSummary>((_, result) => { using var own = Lend(); return maxrec_pipeline_summary(own, result); });

    /// <summary>Pipelines with the same can share their Vulkan objects.</summary>
    public string Digest
    {
        get
        {
            MaxrecDigest digest = Summary.digest;
            return Convert.ToHexString(digest.bytes);
        }
    }

    /// <summary>The steps, to be run in order.</summary>
    public MaxrecStep[] Steps =>
        List<MaxrecStep>(Summary.step_count, (at, result) => { using var own = Lend(); return maxrec_pipeline_step(own, at, result); });

    /// <summary>A step's descriptors, by rising set and binding.</summary>
    public MaxrecDescriptor[] Descriptors(uint step) => List<MaxrecDescriptor>(
        Steps[step].descriptor_count, (at, result) => { using var own = Lend(); return maxrec_pipeline_descriptor(own, step, at, result); });

    /// <summary>A step's modules, in the order of their stages.</summary>
    public Translation[] Modules(uint step)
    {
        using var own = Lend();
        var modules = new Translation[Steps[step].module_count];
        for (uint index = 0; index < modules.Length; index++)
        {
            MaxrecTranslation* translation;
            Check(maxrec_pipeline_module(own, step, index, &translation));
            modules[index] = new(translation);
        }
        return modules;
    }

    /// <summary>Throws if the pipeline is past a limit of a device.</summary>
    public void CheckLimits(MaxrecDeviceLimits limits)
    {
        using var own = Lend();
        limits = Sized(limits);
        Check(maxrec_pipeline_check(own, &limits));
    }

    /// <summary>What to bind for a step. <paramref name="isScaled"/> is asked about the values of handles.</summary>
    public Resources Resources(uint step, Programs programs, Func<uint, bool>? isScaled = null)
    {
        using var own = Lend();
        using var all = programs.Lend();
        GCHandle callback = GCHandle.Alloc(isScaled ?? (_ => false));
        MaxrecResources* resources = null;
        try
        {
            Check(maxrec_pipeline_resources(own, step, all, &Callbacks.IsScaled, (void*)GCHandle.ToIntPtr(callback), &resources));
            return Copy(resources);
        }
        finally
        {
            maxrec_resources_free(resources);
            callback.Free();
        }
    }

    /// <summary>What to bind and to run for a step of a draw, which may be emulated.</summary>
    public (Resources Resources, MaxrecAction Action) Command(uint step, Programs programs, MaxrecDrawCall draw, Func<uint, bool>? isScaled = null)
    {
        draw = Sized(draw);
        return Command(step, programs, &draw, null, isScaled);
    }

    /// <summary>The same for a dispatch of so many workgroups.</summary>
    public (Resources Resources, MaxrecAction Action) Command(uint step, Programs programs, (uint X, uint Y, uint Z) groups, Func<uint, bool>? isScaled = null)
    {
        uint* counts = stackalloc uint[] { groups.X, groups.Y, groups.Z };
        return Command(step, programs, null, counts, isScaled);
    }

    private (Resources, MaxrecAction) Command(uint step, Programs programs, MaxrecDrawCall* draw, uint* groups, Func<uint, bool>? isScaled)
    {
        using var own = Lend();
        using var all = programs.Lend();
        GCHandle callback = GCHandle.Alloc(isScaled ?? (_ => false));
        MaxrecResources* resources = null;
        MaxrecAction action = Sized(new MaxrecAction());
        try
        {
            Check(maxrec_pipeline_command(
                own, step, all, draw, groups, &Callbacks.IsScaled, (void*)GCHandle.ToIntPtr(callback), &action, &resources));
            return (Copy(resources), action);
        }
        finally
        {
            maxrec_resources_free(resources);
            callback.Free();
        }
    }

    private static Resources Copy(MaxrecResources* from)
    {
        var summary = One<MaxrecResourcesSummary>((_, result) => maxrec_resources_summary(from, result));
        var writes = List<MaxrecWrite>(summary.write_count, (at, result) => maxrec_resources_write(from, at, result));
        return new(
            Array.ConvertAll(writes, it => new DescriptorWrite(
                it.binding, it.element, it.kind, it.resource, it.program, it.contents, it.slot, it.handle,
                (ulong)it.address.high << 32 | it.address.low, Optional(it.bytes),
                it.words == null ? [] : new ReadOnlySpan<uint>(it.words, (int)it.bytes / 4).ToArray())),
            new ReadOnlySpan<uint>(summary.push_constants, (int)summary.push_constant_count).ToArray(),
            List<MaxrecSpecialization>(summary.specialization_count, (at, result) => maxrec_resources_specialization(from, at, result)));
    }

    private protected override void Free(MaxrecPipeline* pointer) => maxrec_pipeline_free(pointer);
}
