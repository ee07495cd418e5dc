// Translates a fragment program of a DKSH file through a cache, from a register file and GPU memory.

using System;
using System.IO;
using System.Linq;
using Maxrec;
using static Maxrec.Native;

// The vertex program lies beside the fragment program. Each has its header 0x130 bytes into its file.
byte[] vertex = File.ReadAllBytes(args[0].Replace(".frag.", ".vert.")), fragment = File.ReadAllBytes(args[0]);
const int Header = 0x130, Constants = 0x10000, Handle = 0x0030_0007;
var ram = new Ram([.. vertex, .. fragment, .. new byte[0x20000]]);
BitConverter.TryWriteBytes(ram.Bytes.AsSpan(Constants + 0x690), Handle);

var registers = new uint[0xe00];
(registers[0x2044 / 4], registers[0x2140 / 4], registers[0x2144 / 4], registers[0x2150 / 4]) = (Header, 1, (uint)vertex.Length + Header, 4);
using var constants = new ConstantBindings();
constants.Set(4, 0, Constants, 0x1000);

using var translator = new Translator();
using var programs = new Programs(registers, ram, constants, MAXREC_LAYOUT_DEKO3D);
programs.Adapt(request => request.Options = request.Options with { invariant_position = 1 });

DirectoryInfo folder = Directory.CreateTempSubdirectory();
string store = Path.Join(folder.FullName, "shaders.maxrec"), digest;
using (var cache = new Cache(Translator.Preset("desktop"), store))
{
    using Pipeline pipeline = cache.Get(translator, programs);
    digest = pipeline.Digest;
    Expect(pipeline.Modules(0) is [{ Words: [0x0723_0203, ..] }, { Summary.stage: MAXREC_STAGE_FRAGMENT }], "two modules");
    foreach (DescriptorWrite write in pipeline.Resources(0, programs).Writes)
    {
        Console.WriteLine($"binding {write.Binding.binding}: type {write.Kind}, slot {write.Slot}, handle {write.Handle:x}");
    }
    Expect(pipeline.Resources(0, programs).Writes.Any(write => write.Handle == Handle), "the texture's handle");
    cache.Commit();
}

// The next run finds it without translating.
using (var cache = new Cache(Translator.Preset("desktop"), store))
{
    Expect(cache.Find(programs) == null && cache.WarmUp().translated == 1, "one stored pipeline");
    using Pipeline? found = cache.Find(programs);
    Expect(found?.Digest == digest, "the same pipeline");
}
folder.Delete(true);

// A renderer may answer the questions itself. Errors are exceptions, and so are its own.
using var request = new Request(MAXREC_STAGE_FRAGMENT);
Translation alone = translator.Translate(request, new Code(fragment[Header..]), Translator.Preset("minimal"));
Console.WriteLine(string.Join('\n', alone.Reports));
Expect(alone.Textures.Length > 0 && alone.Reports.Length > 0, "textures and reports");
Expect(Failure(new Code(vertex[Header..])) is MaxrecException { Kind: MAXREC_ERROR_PROGRAM }, "an error for the wrong stage");
Expect(Failure(new Code(null)) is InvalidOperationException, "the guest's own exception");

Exception? Failure(IGuest guest)
{
    try
    {
        translator.Translate(request, guest, Translator.Preset("desktop"));
        return null;
    }
    catch (Exception exception)
    {
        return exception;
    }
}

static void Expect(bool holds, string what)
{
    if (!holds)
    {
        throw new InvalidDataException($"Expected {what}.");
    }
}

internal sealed record Ram(byte[] Bytes) : IGpuMemory
{
    public int Read(ulong address, Span<byte> buffer)
    {
        ReadOnlySpan<byte> rest = Bytes.AsSpan((int)Math.Min(address, (ulong)Bytes.Length));
        int length = Math.Min(rest.Length, buffer.Length);
        rest[..length].CopyTo(buffer);
        return length;
    }
}

internal sealed record Code(byte[]? Bytes) : IGuest
{
    public int ReadCode(uint address, Span<byte> buffer) =>
        new Ram(Bytes ?? throw new InvalidOperationException("No code is loaded.")).Read(address, buffer);
}
