/** Which indexes could serve a query, on any engine. */
@NullMarked
package dev.sluice.domain.advice;

import org.jspecify.annotations.NullMarked;
