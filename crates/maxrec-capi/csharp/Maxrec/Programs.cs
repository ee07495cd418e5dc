using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using static Maxrec.Interop;
using static Maxrec.Native;

namespace Maxrec;

/// <summary>The constant buffers of each bind group, which no register holds.</summary>
public sealed unsafe class ConstantBindings() : Owned<MaxrecConstantBindings>(New())
{
    private static MaxrecConstantBindings* New()
    {
        MaxrecConstantBindings* bindings;
        Check(maxrec_constant_bindings_new(&bindings));
        return bindings;
    }

    /// <summary>Binds a buffer, or with no bytes unbinds it.</summary>
    public void Set(uint group, byte slot, ulong address, uint bytes)
    {
        using var own = Lend();
        Check(maxrec_constant_bindings_set(own, group, slot, address, bytes));
    }

    private protected override void Free(MaxrecConstantBindings* pointer) => maxrec_constant_bindings_free(pointer);
}

/// <summary>The programs of one draw or dispatch. Only one thread may use them at a time.</summary>
public sealed unsafe class Programs : Owned<MaxrecPrograms>
{
    /// <summary>What the library's callbacks lead to.</summary>
    private readonly List<GCHandle> guests = [];

    /// <summary>An empty list, for a renderer that has guests of its own.</summary>
    public Programs() : base(null)
    {
        MaxrecPrograms* programs;
        Check(maxrec_programs_new(&programs));
        SetHandle((IntPtr)programs);
    }

    /// <summary>The programs that the 3D class's registers enable.</summary>
    public Programs(ReadOnlySpan<uint> registers, IGpuMemory memory, ConstantBindings constants, uint layout = MAXREC_NONE, bool indirect = false)
        : base(null)
    {
        using var bindings = constants.Lend();
        MaxrecPrograms* programs;
        fixed (uint* first = registers)
        {
            MaxrecEngine engine = Engine(first, registers.Length, memory, layout) with { indirect = indirect ? 1u : 0u };
            Adopt(maxrec_programs_of_draw(&engine, bindings, &programs), programs);
        }
    }

    /// <summary>The program that the 64 words of a launch descriptor start, under the compute class's registers.</summary>
    public Programs(ReadOnlySpan<uint> registers, IGpuMemory memory, ReadOnlySpan<uint> descriptor, uint layout = MAXREC_NONE)
        : base(null)
    {
        MaxrecPrograms* programs;
        fixed (uint* first = registers, words = descriptor[..64])
        {
            MaxrecEngine engine = Engine(first, registers.Length, memory, layout);
            Adopt(maxrec_programs_of_dispatch(&engine, words, &programs), programs);
        }
    }

    private MaxrecEngine Engine(uint* registers, int count, IGpuMemory memory, uint layout)
    {
        guests.Add(GCHandle.Alloc(memory));
        var engine = new MaxrecEngine { layout = layout, registers = registers, register_count = (uint)count };
        return Sized(engine with { context = (void*)GCHandle.ToIntPtr(guests[^1]), read = &Callbacks.ReadMemory });
    }

    private void Adopt(MaxrecError* error, MaxrecPrograms* programs)
    {
        SetHandle((IntPtr)programs);
        if (IsInvalid)
        {
            Free(null);
        }
        Check(error);
    }

    /// <summary>Adds a copy of a request, with its guest. Stages go in their order.</summary>
    public void Add(Request request, IGuest guest)
    {
        using var own = Lend();
        using var asked = request.Lend();
        guests.Add(GCHandle.Alloc(guest));
        MaxrecGuest callbacks = Callbacks.Guest(guests[^1]);
        Check(maxrec_programs_add(own, asked, &callbacks));
    }

    /// <summary>Lets each program's request be changed, as for its options or its bindings.</summary>
    public void Adapt(Action<Request> change)
    {
        using var own = Lend();
        uint count;
        Check(maxrec_programs_count(own, &count));
        for (uint index = 0; index < count; index++)
        {
            MaxrecRequest* copy;
            Check(maxrec_programs_get_request(own, index, &copy));
            using var request = new Request(copy);
            change(request);
            using var changed = request.Lend();
            Check(maxrec_programs_set_request(own, index, changed));
        }
    }

    /// <summary>The constant buffer that an engine's program has in a slot.</summary>
    public MaxrecBufferRange ConstantBuffer(uint program, byte slot)
    {
        using var own = Lend();
        MaxrecBufferRange range;
        Check(maxrec_programs_constant_buffer(own, program, slot, &range));
        return range;
    }

    /// <summary>The texture that the value of a handle names for an engine's program.</summary>
    public MaxrecTextureHeader TextureHeader(uint program, uint value) =>
        One<MaxrecTextureHeader>((_, result) => { using var own = Lend(); return maxrec_programs_texture_header(own, program, value, result); });

    /// <summary>The sampler that the value of a handle names for an engine's program.</summary>
    public MaxrecSamplerDescriptor Sampler(uint program, uint value) =>
        One<MaxrecSamplerDescriptor>((_, result) => { using var own = Lend(); return maxrec_programs_sampler(own, program, value, result); });

    private protected override void Free(MaxrecPrograms* pointer)
    {
        maxrec_programs_free(pointer);
        guests.ForEach(guest => guest.Free());
        guests.Clear();
    }
}
