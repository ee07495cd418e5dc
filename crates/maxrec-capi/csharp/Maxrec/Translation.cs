using System;
using System.Collections.Generic;
using static Maxrec.Interop;
using static Maxrec.Native;

namespace Maxrec;

/// <summary>A copy of a module and its reflection.</summary>
public sealed unsafe class Translation
{
    public uint[] Words { get; }
    public MaxrecSummary Summary { get; }
    public MaxrecInterface Interface { get; }
    public MaxrecExecution Execution { get; }
    public MaxrecConstantBuffer[] ConstantBuffers { get; }
    public MaxrecStorageBuffer[] StorageBuffers { get; }
    public MaxrecTexture[] Textures { get; }
    public MaxrecImage[] Images { get; }
    public MaxrecSupplied[] Parameters { get; }
    public MaxrecApproximation[] Approximations { get; }
    public MaxrecCapture[] Captures { get; }

    /// <summary>Each approximation as a sentence for a log.</summary>
    public string[] Reports { get; }

    internal Translation(MaxrecTranslation* translation)
    {
        try
        {
            MaxrecReflection* from = translation->reflection;
            Words = new ReadOnlySpan<uint>(translation->words, checked((int)translation->word_count)).ToArray();
            Summary = One<MaxrecSummary>((_, result) => maxrec_reflection_summary(from, result));
            Interface = One<MaxrecInterface>((_, result) => maxrec_reflection_interface(from, result));
            Execution = One<MaxrecExecution>((_, result) => maxrec_reflection_execution(from, result));
            ConstantBuffers = List<MaxrecConstantBuffer>(Summary.constant_buffer_count, (at, result) => maxrec_reflection_constant_buffer(from, at, result));
            StorageBuffers = List<MaxrecStorageBuffer>(Summary.storage_buffer_count, (at, result) => maxrec_reflection_storage_buffer(from, at, result));
            Textures = List<MaxrecTexture>(Summary.texture_count, (at, result) => maxrec_reflection_texture(from, at, result));
            Images = List<MaxrecImage>(Summary.image_count, (at, result) => maxrec_reflection_image(from, at, result));
            Parameters = List<MaxrecSupplied>(Summary.parameter_count, (at, result) => maxrec_reflection_parameter(from, at, result));
            Approximations = List<MaxrecApproximation>(Summary.approximation_count, (at, result) => maxrec_reflection_approximation(from, at, result));
            Captures = List<MaxrecCapture>(Interface.capture_count, (at, result) => maxrec_reflection_capture(from, at, result));
            Reports = new string[Approximations.Length];
            for (uint index = 0; index < Reports.Length; index++)
            {
                MaxrecText* text;
                Check(maxrec_reflection_approximation_text(from, index, &text));
                Reports[index] = Take(text);
            }
        }
        finally
        {
            maxrec_translation_free(translation);
        }
    }
}
