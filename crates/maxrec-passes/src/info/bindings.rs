//! Gives each descriptor and each parameter its place.

use maxrec_interface::{
    Binding, Bindings, CONSTANT_SLOTS, Error, ErrorKind, HandleArray, Reflection, Supply, TextureKind,
};
use smallvec::SmallVec;

/// The next free binding, and the next set for an array.
struct Counter {
    next: Binding,
    array_set: Option<u32>,
    /// It has jumped, so it may give a binding twice.
    has_jumped: bool,
}

impl Counter {
    fn start(&mut self, place: Option<Binding>) {
        if let Some(place) = place {
            (self.next, self.has_jumped) = (place, true);
        }
    }

    fn take(&mut self, array: Option<HandleArray>) -> Binding {
        if let Some(set) = self.array_set.filter(|_| array.is_some_and(|array| array.count > 1)) {
            self.array_set = Some(set.wrapping_add(1));
            return Binding { set, binding: 0 };
        }
        let after = Binding { binding: self.next.binding.wrapping_add(1), ..self.next };
        std::mem::replace(&mut self.next, after)
    }
}

pub(super) fn assign_bindings(reflection: &mut Reflection, bindings: &Bindings) -> Result<(), Error> {
    let mut counter = Counter {
        next: Binding { set: bindings.set, binding: bindings.first },
        array_set: bindings.array_sets,
        has_jumped: bindings.array_sets.is_some(),
    };
    let of_slot = |slot: u8| {
        bindings.by_slot.then(|| Binding { set: bindings.set, binding: bindings.first.wrapping_add(slot.into()) })
    };
    for buffer in &mut reflection.constant_buffers {
        counter.start(of_slot(buffer.slot));
        buffer.binding = counter.take(None);
    }
    counter.start(bindings.storage_buffers.or(of_slot(CONSTANT_SLOTS)));
    reflection
        .storage_buffers
        .iter_mut()
        .filter(|buffer| buffer.own.is_none())
        .for_each(|buffer| buffer.binding = counter.take(None));
    let classes =
        [(true, bindings.texel_buffers, bindings.storage_texel_buffers), (false, bindings.textures, bindings.images)];
    for (are_buffers, textures, images) in classes {
        counter.start(textures);
        for texture in reflection.textures.iter_mut().filter(|it| (it.kind == TextureKind::Buffer) == are_buffers) {
            texture.binding = counter.take(texture.array);
        }
        counter.start(images);
        for image in reflection.images.iter_mut().filter(|it| (it.kind == TextureKind::Buffer) == are_buffers) {
            image.binding = counter.take(image.array);
        }
    }
    counter.start(bindings.samplers);
    for texture in reflection.textures.iter_mut().filter(|texture| texture.separate && texture.sampled) {
        texture.sampler = Some(counter.take(texture.array.filter(|_| texture.pooled)));
    }
    counter.start(bindings.own_buffers);
    for supplied in &mut reflection.parameters {
        let number = supplied.parameter as u32;
        supplied.place = match supplied.supply {
            Supply::Specialized => bindings.first_specialization.wrapping_add(number),
            Supply::Pushed => (bindings.first_push_constant & !3).wrapping_add(4 * number),
            Supply::Buffered => {
                reflection.parameter_buffer.get_or_insert_with(|| counter.take(None));
                4 * number
            }
            _ => continue,
        };
    }
    [&mut reflection.page_table, &mut reflection.directory]
        .into_iter()
        .flatten()
        .for_each(|table| *table = counter.take(None));
    reflection
        .storage_buffers
        .iter_mut()
        .filter(|buffer| buffer.own.is_some())
        .for_each(|buffer| buffer.binding = counter.take(None));
    if counter.has_jumped { check_distinct(reflection) } else { Ok(()) }
}

#[inline(never)]
fn check_distinct(reflection: &Reflection) -> Result<(), Error> {
    let mut places: SmallVec<[_; 64]> = reflection.bindings().map(|it| (it.set, it.binding)).collect();
    places.sort_unstable();
    if places.is_sorted_by(|a, b| a < b) {
        return Ok(());
    }
    Err(ErrorKind::BadRequest("two resources have one binding: a class reaches into the range of another").into())
}
