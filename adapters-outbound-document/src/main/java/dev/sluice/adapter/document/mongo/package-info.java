/** The MongoDB store. */
@NullMarked
package dev.sluice.adapter.document.mongo;

import org.jspecify.annotations.NullMarked;
