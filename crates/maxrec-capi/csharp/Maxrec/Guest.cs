using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using static Maxrec.Interop;

namespace Maxrec;

/// <summary>The questions of <see cref="MaxrecGuest"/>. Null means that the answer is unknown.</summary>
public interface IGuest
{
    /// <summary>Copies the code region from an address on, and returns how many bytes there were.</summary>
    int ReadCode(uint address, Span<byte> buffer);

    uint? Constant(MaxrecConstantWord word) => null;
    uint? HandleSlot() => null;
    uint? BoundSlots() => null;
    uint? HandleCount(MaxrecConstantWord first, uint stride) => null;
    uint? DrawParameter(MaxrecConstantWord word) => null;
    MaxrecAttributes? PassedThrough() => null;
    MaxrecConstantWord? BufferPointer(uint stage, uint index) => null;
    MaxrecPoolSizes? PoolSizes() => null;
    MaxrecTextureInfo? Texture(MaxrecHandle handle) => null;
    bool IsMisaligned(MaxrecConstantWord word, uint alignment) => false;
}

/// <summary>The guest GPU's virtual address space.</summary>
public interface IGpuMemory
{
    /// <summary>Copies from an address on, and returns how many bytes there were before one that is not mapped.</summary>
    int Read(ulong address, Span<byte> buffer);
}

internal static unsafe class Callbacks
{
    public static MaxrecGuest Guest(GCHandle guest) => Sized(new MaxrecGuest
    {
        context = (void*)GCHandle.ToIntPtr(guest),
        read_code = &ReadCode,
        texture = &Texture,
        is_misaligned = &IsMisaligned,
        constant = &Constant,
        handle_slot = &HandleSlot,
        bound_slots = &BoundSlots,
        handle_count = &HandleCount,
        draw_parameter = &DrawParameter,
        passed_through = &PassedThrough,
        buffer_pointer = &BufferPointer,
        pool_sizes = &PoolSizes,
    });

    public static T Target<T>(void* context) => (T)GCHandle.FromIntPtr((IntPtr)context).Target!;

    private static byte Answer<T>(T? known, T* answer) where T : unmanaged
    {
        *answer = known ?? *answer;
        return Byte(known.HasValue);
    }

    private static byte Byte(bool value) => value ? (byte)1 : (byte)0;

    [UnmanagedCallersOnly(CallConvs = [typeof(CallConvCdecl)])]
    private static nuint ReadCode(void* context, uint address, byte* buffer, nuint length)
    {
        try { return checked((nuint)Target<IGuest>(context).ReadCode(address, new(buffer, (int)length))); }
        catch (Exception exception) { return Keep(exception); }
    }

    [UnmanagedCallersOnly(CallConvs = [typeof(CallConvCdecl)])]
    public static nuint ReadMemory(void* context, ulong address, byte* buffer, nuint length)
    {
        try { return checked((nuint)Target<IGpuMemory>(context).Read(address, new(buffer, (int)length))); }
        catch (Exception exception) { return Keep(exception); }
    }

    [UnmanagedCallersOnly(CallConvs = [typeof(CallConvCdecl)])]
    public static byte IsScaled(void* context, uint handle)
    {
        try { return Byte(Target<Func<uint, bool>>(context)(handle)); }
        catch (Exception exception) { return Keep(exception); }
    }

    [UnmanagedCallersOnly(CallConvs = [typeof(CallConvCdecl)])]
    private static byte Texture(void* context, MaxrecHandle* handle, MaxrecTextureInfo* answer)
    {
        try
        {
            if (Target<IGuest>(context).Texture(*handle) is not { } info) return 0;
            // A `new` struct has zeros, which is no format.
            (info.size, info.format) = (answer->size, info.format == 0 ? Native.MAXREC_NONE : info.format);
            long bytes = Math.Min(answer->size, sizeof(MaxrecTextureInfo));
            Buffer.MemoryCopy(&info, answer, bytes, bytes);
            return 1;
        }
        catch (Exception exception) { return Keep(exception); }
    }

    [UnmanagedCallersOnly(CallConvs = [typeof(CallConvCdecl)])]
    private static byte IsMisaligned(void* context, MaxrecConstantWord word, uint alignment)
    {
        try { return Byte(Target<IGuest>(context).IsMisaligned(word, alignment)); }
        catch (Exception exception) { return Keep(exception); }
    }

    [UnmanagedCallersOnly(CallConvs = [typeof(CallConvCdecl)])]
    private static byte Constant(void* context, MaxrecConstantWord word, uint* answer)
    {
        try { return Answer(Target<IGuest>(context).Constant(word), answer); }
        catch (Exception exception) { return Keep(exception); }
    }

    [UnmanagedCallersOnly(CallConvs = [typeof(CallConvCdecl)])]
    private static byte HandleSlot(void* context, uint* answer)
    {
        try { return Answer(Target<IGuest>(context).HandleSlot(), answer); }
        catch (Exception exception) { return Keep(exception); }
    }

    [UnmanagedCallersOnly(CallConvs = [typeof(CallConvCdecl)])]
    private static byte BoundSlots(void* context, uint* answer)
    {
        try { return Answer(Target<IGuest>(context).BoundSlots(), answer); }
        catch (Exception exception) { return Keep(exception); }
    }

    [UnmanagedCallersOnly(CallConvs = [typeof(CallConvCdecl)])]
    private static byte HandleCount(void* context, MaxrecConstantWord first, uint stride, uint* answer)
    {
        try { return Answer(Target<IGuest>(context).HandleCount(first, stride), answer); }
        catch (Exception exception) { return Keep(exception); }
    }

    [UnmanagedCallersOnly(CallConvs = [typeof(CallConvCdecl)])]
    private static byte DrawParameter(void* context, MaxrecConstantWord word, uint* answer)
    {
        try { return Answer(Target<IGuest>(context).DrawParameter(word), answer); }
        catch (Exception exception) { return Keep(exception); }
    }

    [UnmanagedCallersOnly(CallConvs = [typeof(CallConvCdecl)])]
    private static byte PassedThrough(void* context, MaxrecAttributes* answer)
    {
        try { return Answer(Target<IGuest>(context).PassedThrough(), answer); }
        catch (Exception exception) { return Keep(exception); }
    }

    [UnmanagedCallersOnly(CallConvs = [typeof(CallConvCdecl)])]
    private static byte BufferPointer(void* context, uint stage, uint index, MaxrecConstantWord* answer)
    {
        try { return Answer(Target<IGuest>(context).BufferPointer(stage, index), answer); }
        catch (Exception exception) { return Keep(exception); }
    }

    [UnmanagedCallersOnly(CallConvs = [typeof(CallConvCdecl)])]
    private static byte PoolSizes(void* context, MaxrecPoolSizes* answer)
    {
        try { return Answer(Target<IGuest>(context).PoolSizes(), answer); }
        catch (Exception exception) { return Keep(exception); }
    }
}
