import { Component, input } from "@angular/core";
import type { ResponseProps } from "vitrine/angular";

@Component({
  selector: "app-delete-account",
  host: { class: "approval" },
  template: `
    Delete {{ args().accountId }}?
    @if (status() === "executing") {
      <span>
        <button type="button" (click)="respond()('kept')">Keep</button>
        <button type="button" (click)="respond()('deleted')">Delete</button>
      </span>
    } @else {
      <em>{{ result() }}</em>
    }
  `,
})
export class DeleteAccount {
  readonly status = input.required<ResponseProps["status"]>();
  readonly args = input.required<{ accountId?: string }>();
  readonly result = input<string>();
  readonly respond = input.required<ResponseProps["respond"]>();
}
