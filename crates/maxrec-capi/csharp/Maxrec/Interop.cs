using System;
using System.Runtime.InteropServices;
using System.Text;
using static Maxrec.Native;

namespace Maxrec;

/// <summary>A failure of the library.</summary>
public sealed class MaxrecException(uint kind, uint? address, string message) : Exception(message)
{
    /// <summary>A <c>MAXREC_ERROR_</c> constant.</summary>
    public uint Kind { get; } = kind;

    /// <summary>The instruction to blame, in bytes from the first word after the program header.</summary>
    public uint? Address { get; } = address;
}

/// <summary>An object of the library. It is freed when it is disposed or collected, but never during a call.</summary>
public abstract unsafe class Owned<T> : SafeHandle where T : unmanaged
{
    private protected Owned(T* pointer) : base(IntPtr.Zero, true) => SetHandle((IntPtr)pointer);

    public override bool IsInvalid => handle == IntPtr.Zero;

    private protected abstract void Free(T* pointer);

    protected override bool ReleaseHandle()
    {
        Free((T*)handle);
        return true;
    }

    internal Loan Lend() => new(this);

    internal readonly ref struct Loan
    {
        private readonly Owned<T> owner;

        public Loan(Owned<T> owner)
        {
            bool added = false;
            owner.DangerousAddRef(ref added);
            this.owner = owner;
        }

        public static implicit operator T*(Loan loan) => (T*)loan.owner.handle;

        public void Dispose() => owner.DangerousRelease();
    }
}

internal static unsafe class Interop
{
    /// <summary>What a callback has thrown, which must not pass through the library.</summary>
    [ThreadStatic]
    private static Exception? thrown;

    public static byte Keep(Exception exception)
    {
        thrown ??= exception;
        return 0;
    }

    public static void Check(MaxrecError* error)
    {
        MaxrecException? failure = null;
        if (error != null)
        {
            failure = new(error->kind, Optional(error->address), Marshal.PtrToStringUTF8((IntPtr)error->message) ?? "");
            maxrec_error_free(error);
        }
        (Exception? own, thrown) = (thrown, null);
        if (own != null)
        {
            System.Runtime.ExceptionServices.ExceptionDispatchInfo.Throw(own);
        }
        if (failure != null)
        {
            throw failure;
        }
    }

    public static uint? Optional(uint number) => number == MAXREC_NONE ? null : number;

    /// <summary>A struct that starts with its size.</summary>
    public static T Sized<T>(T value = default) where T : unmanaged
    {
        *(uint*)&value = (uint)sizeof(T);
        return value;
    }

    public delegate MaxrecError* Getter<T>(uint index, T* result) where T : unmanaged;

    public static T[] List<T>(uint count, Getter<T> get) where T : unmanaged
    {
        var items = new T[count];
        for (uint index = 0; index < count; index++)
        {
            T item = Sized<T>();
            Check(get(index, &item));
            items[index] = item;
        }
        return items;
    }

    public static T One<T>(Getter<T> get) where T : unmanaged => List(1, get)[0];

    public static string Take(MaxrecText* text)
    {
        string copy = Encoding.UTF8.GetString(text->bytes, checked((int)text->length));
        maxrec_text_free(text);
        return copy;
    }

    public static byte[] Utf8(string text) => text.Contains('\0')
        ? throw new ArgumentException("The text holds a NUL.", nameof(text))
        : Encoding.UTF8.GetBytes(text + '\0');
}
