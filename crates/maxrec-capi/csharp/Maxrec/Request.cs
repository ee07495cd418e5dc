using System;
using static Maxrec.Interop;
using static Maxrec.Native;

namespace Maxrec;

/// <summary>What to translate, and how. To change a part, get it, change its fields and set it.</summary>
public sealed unsafe class Request : Owned<MaxrecRequest>
{
    /// <summary>A request for the program at address 0 of a <c>MAXREC_STAGE_</c>.</summary>
    public Request(uint stage) : base(New(stage)) { }

    internal Request(MaxrecRequest* request) : base(request) { }

    private static MaxrecRequest* New(uint stage)
    {
        MaxrecRequest* request;
        Check(maxrec_request_new(stage, &request));
        return request;
    }

    public MaxrecProgram Program
    {
        get => One<MaxrecProgram>((_, result) => { using var own = Lend(); return maxrec_request_get_program(own, result); });
        set { using var own = Lend(); value = Sized(value); Check(maxrec_request_set_program(own, &value)); }
    }

    public MaxrecPipelineState State
    {
        get => One<MaxrecPipelineState>((_, result) => { using var own = Lend(); return maxrec_request_get_state(own, result); });
        set { using var own = Lend(); value = Sized(value); Check(maxrec_request_set_state(own, &value)); }
    }

    public MaxrecOptions Options
    {
        get => One<MaxrecOptions>((_, result) => { using var own = Lend(); return maxrec_request_get_options(own, result); });
        set { using var own = Lend(); value = Sized(value); Check(maxrec_request_set_options(own, &value)); }
    }

    public MaxrecBindings Bindings
    {
        get => One<MaxrecBindings>((_, result) => { using var own = Lend(); return maxrec_request_get_bindings(own, result); });
        set { using var own = Lend(); value = Sized(value); Check(maxrec_request_set_bindings(own, &value)); }
    }

    /// <summary>Sets the 32 bits of a <c>MAXREC_PARAMETER_</c>, and its <c>MAXREC_SUPPLY_</c>.</summary>
    public void SetParameter(uint parameter, uint supply, uint bits)
    {
        using var own = Lend();
        Check(maxrec_request_set_parameter(own, parameter, supply, bits));
    }

    private protected override void Free(MaxrecRequest* pointer) => maxrec_request_free(pointer);
}
