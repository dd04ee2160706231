import {
  afterEveryRender,
  createComponent,
  EnvironmentInjector,
  Injector,
  inject,
  NgZone,
  reflectComponentType,
  TemplateRef,
  type Type,
  type ViewRef,
} from "@angular/core";
import type { Mount, Place } from "../dom/outlet.ts";
import type { Props } from "../view/nodes.ts";

interface Shown {
  view: ViewRef;
  set(props: Props): void;
}

function showComponent(type: Type<unknown>, { host, children }: Place, injector: Injector): Shown {
  const { inputs = [], ngContentSelectors = [] } = reflectComponentType(type) ?? {};
  const component = createComponent(type, {
    environmentInjector: injector.get(EnvironmentInjector),
    elementInjector: injector,
    projectableNodes: ngContentSelectors.map((selector) => (selector === "*" && children ? [children()] : [])),
  });
  host.append(component.location.nativeElement);
  let before: Props = {};
  return {
    view: component.hostView,
    set(props) {
      // An input that has no value yet keeps its default.
      for (const { templateName: name } of inputs)
        if (name in props || name in before) component.setInput(name, props[name]);
      before = props;
    },
  };
}

function showTemplate(template: TemplateRef<unknown>, { host, children }: Place, injector: Injector): Shown {
  let current: Props = {};
  const context = new Proxy(
    {},
    {
      get: (_, name: string) =>
        name === "$implicit" ? current : name === "children" && children ? children() : current[name],
    },
  );
  const view = template.createEmbeddedView(context, injector);
  host.append(...view.rootNodes);
  return {
    view,
    set(props) {
      current = props;
    },
  };
}

/**
 * Shows users' components and templates with the current injector. Angular has no error boundary, and a view that
 * throws ends the check of every view after it. So these are not attached to the app, but checked one by one after it.
 */
export function injectMount(): Mount {
  const [injector, zone] = [inject(Injector), inject(NgZone)];
  const checks = new Set<() => void>();
  afterEveryRender(() => {
    for (const check of checks) check();
  });

  return (component, place) => {
    const { view, set } = zone.run(() =>
      component instanceof TemplateRef
        ? showTemplate(component, place, injector)
        : showComponent(component as Type<unknown>, place, injector),
    );
    const check = () => {
      try {
        zone.run(() => view.detectChanges());
      } catch (error) {
        place.fail(error);
      }
    };
    checks.add(check);
    return {
      update(props) {
        set(props);
        check();
      },
      destroy() {
        checks.delete(check);
        view.destroy();
      },
    };
  };
}
